{#
    Takes erased people out of each model, its saved copies and the tables that it has left behind.
    `__done` marks how far that got. Each purge has a `role` and `where`, and may have `set` and `in_copies`.
#}
{% macro purge(entity, erased, purges, homes) %}
    {% if execute and not survivorship.is_trial_run() and survivorship.is_purge_due(erased) %}
        {% set labels = survivorship.possible_copies(entity) %}
        {# The copies of a table that was left behind may never have been pruned. #}
        {% set all_labels = range(1, survivorship.run_reached(entity ~ "__runs") + 1) | map("string") | list + ["undo", "staged"] %}
        {% for purge in purges %}
            {% do survivorship.purge_table(survivorship.own_relation(entity ~ "__" ~ purge.role), labels, purge) %}
            {% for table in survivorship.former_tables(entity, purge.role, homes) %}
                {% do survivorship.purge_table(table, all_labels, purge) %}
            {% endfor %}
        {% endfor %}
        {% set done = "select max(run_number) as run_number from " ~ erased %}
        {% do survivorship.replace_table(survivorship.beside(erased, "__done"), done) %}
    {% endif %}
    {{ return("") }}
{% endmacro %}


{% macro purge_table(table, labels, purge) %}
    {% set existing = survivorship.current_copy(table) %}
    {% set is_stage = purge.role in ("records", "crosswalk", "golden") %}
    {% do survivorship.forget_fingerprints(table) %}
    {% if existing and not existing.is_view %}
        {% do survivorship.purge_rows(table, purge.where, purge.get("set")) %}
    {% endif %}
    {% for copy in survivorship.saved_copies(table, labels if is_stage else []).values() %}
        {% do survivorship.purge_rows(copy, purge.get("in_copies", purge.where), purge.get("set")) %}
    {% endfor %}
    {% for suffix in ("__next", "__touched", "__dbt_tmp", "__dbt_backup") %}
        {% do survivorship.drop_table(survivorship.beside(table, suffix)) %}
    {% endfor %}
{% endmacro %}


{% macro purge_rows(table, condition, changes) %}
    {% do survivorship.own_table(table) %}
    {% if "__first_column__" in condition %}
        {% set condition = condition | replace("__first_column__", adapter.quote(adapter.get_columns_in_relation(table)[0].name)) %}
    {% endif %}
    {# Where rows can only be changed by writing the table again, most tables are spared that. #}
    {% if survivorship.changes_rows_in_place() or survivorship.has_rows("select 1 as one from " ~ table ~ " where " ~ condition) %}
        {% do survivorship.update_rows(table, changes, condition) if changes else survivorship.delete_rows(table, condition) %}
    {% endif %}
{% endmacro %}


{# `places` selects `number:sheet` for each row to delete from the model that holds a workbook. #}
{% macro purge_workbook(name, places) %}
    {% if execute and not survivorship.is_trial_run() %}
        {% set cells = survivorship.own_relation(name) %}
        {% do survivorship.delete_rows(cells, "number || ':' || sheet in (" ~ places ~ ")") %}
    {% endif %}
    {{ return("") }}
{% endmacro %}


{% macro purged_up_to(erased) %}
    {{ return(survivorship.last_run(execute and survivorship.current_copy(survivorship.beside(erased, "__done")))) }}
{% endmacro %}


{% macro is_purge_due(erased) %}
    {{ return(survivorship.last_run(erased) > survivorship.purged_up_to(erased)) }}
{% endmacro %}
