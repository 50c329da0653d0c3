{#
    A stage's saved copies are tables beside it, named `__<run number>` or `__undo`. Adapters share no way
    to list tables, so `__runs__pruned` holds the number up to which all copies are known to be gone.
#}
{% macro possible_copies(entity) %}
    {% set runs = survivorship.own_or(entity ~ "__runs", "") %}
    {% if not runs %}{{ return([]) }}{% endif %}
    {% set pruned = survivorship.beside(survivorship.own_relation(entity ~ "__runs"), "__pruned") %}
    {% set numbers = range(survivorship.last_run(survivorship.current_copy(pruned)) + 1, survivorship.last_run(runs) + 1) %}
    {{ return(numbers | map("string") | list + ["undo", "staged"]) }}
{% endmacro %}


{% macro saved_stages() %}
    {{ return(["records", "crosswalk", "golden"]) }}
{% endmacro %}


{% macro saved_copies(table, labels) %}
    {% set copies = {} %}
    {% for label in labels if survivorship.current_copy(survivorship.beside(table, "__" ~ label)) %}
        {% do copies.update({label: survivorship.beside(table, "__" ~ label)}) %}
    {% endfor %}
    {{ return(copies) }}
{% endmacro %}


{% macro save_stages(entity, stages, keep_runs, keep_days, homes) %}
    {% if execute and not survivorship.is_trial_run() %}
        {% set runs = survivorship.own_relation(entity ~ "__runs") %}
        {% set newest, labels = survivorship.last_run(runs), survivorship.possible_copies(entity) %}
        {% set expired = 0 if keep_days is none else survivorship.last_run(runs ~ " where run_at < " ~ survivorship.cutoff(keep_days)) %}
        {% set pruned = [newest - keep_runs, expired] | max %}
        {% for stage in stages %}
            {% set table = survivorship.own_relation(entity ~ "__" ~ stage) %}
            {% if newest > pruned and load_cached_relation(table) %}
                {% do survivorship.replace_table(survivorship.beside(table, "__" ~ newest), "select * from " ~ table) %}
            {% endif %}
        {% endfor %}
        {# Also of a stage or a table that the rule file no longer has. #}
        {% for stage in survivorship.saved_stages() %}
            {% for table in [survivorship.own_relation(entity ~ "__" ~ stage)] + survivorship.former_tables(entity, stage, homes) %}
                {% for label, copy in survivorship.saved_copies(table, labels).items() if label | int <= pruned %}
                    {% do survivorship.drop_table(copy) %}
                    {% do survivorship.drop_table(survivorship.beside(copy, "__next")) %}
                {% endfor %}
            {% endfor %}
        {% endfor %}
        {% do survivorship.replace_table(survivorship.beside(runs, "__pruned"), "select " ~ pruned ~ " as run_number") %}
    {% endif %}
    {{ return("") }}
{% endmacro %}


{# Puts a saved copy back, and keeps what it replaces as the copy `undo`. #}
{% macro rollback(entity, stage, copy) %}
    {% set table = survivorship.own_relation(entity ~ "__" ~ stage) %}
    {% set saved = survivorship.own_table(survivorship.beside(table, "__" ~ copy)) %}
    {% set erased = survivorship.own_or(entity ~ "__erased", "") %}
    {% if saved is none %}
        {{ exceptions.raise_compiler_error("There is no copy `" ~ copy ~ "` of " ~ table ~ ".") }}
    {% elif erased and survivorship.is_purge_due(survivorship.own_relation(entity ~ "__erased")) %}
        {{ exceptions.raise_compiler_error("An erasure has not reached the saved copies yet. Run dbt build first.") }}
    {% endif %}

    {# Staged first, since the copy may be the very one that is about to be replaced. #}
    {% set staged = survivorship.beside(table, "__staged") %}
    {% do survivorship.replace_table(staged, "select * from " ~ saved) %}
    {% set exists = survivorship.own_table(table) %}
    {% if exists %}
        {% do survivorship.replace_table(survivorship.beside(table, "__undo"), "select * from " ~ table) %}
    {% endif %}
    {% do survivorship.forget_fingerprints(table) %}
    {% if exists and survivorship.has_transactions() and survivorship.layout(table) == survivorship.layout(staged) %}
        {# Dropping the table would take its grants, its indexes and the views on it along. #}
        {% do survivorship.execute_sql("delete from " ~ table) %}
        {% do survivorship.execute_sql("insert into " ~ table ~ " select * from " ~ staged) %}
    {% else %}
        {% do survivorship.swap_in(table, "select * from " ~ staged) %}
    {% endif %}
    {% do survivorship.drop_table(staged) %}
    {% do survivorship.commit() %}
{% endmacro %}


{% macro layout(table) %}
    {% set columns = adapter.get_columns_in_relation(table) %}
    {{ return(zip(columns | map(attribute="name"), columns | map(attribute="data_type")) | list) }}
{% endmacro %}


{# For the commands: a SQL string of the labels of a model's copies. #}
{% macro copy_labels(entity, stage) %}
    {% if not execute %}{{ return("''") }}{% endif %}
    {% set table = survivorship.own_relation(entity ~ "__" ~ stage) %}
    {{ return("'" ~ survivorship.saved_copies(table, survivorship.possible_copies(entity)) | join(" ") ~ "'") }}
{% endmacro %}
