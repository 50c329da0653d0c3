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
            {% set own = survivorship.own_relation(entity ~ "__" ~ purge.role) %}
            {% do survivorship.purge_table(own, purge) %}
            {% do survivorship.purge_copies(own, labels, purge) %}
            {% for table in survivorship.former_tables(entity, purge.role, homes) %}
                {% if not survivorship.is_built_by_dbt(table) %}{% do survivorship.purge_table(table, purge) %}{% endif %}
                {% do survivorship.purge_copies(table, all_labels, purge) %}
            {% endfor %}
        {% endfor %}
        {% set done = "select max(run_number) as run_number from " ~ erased %}
        {% do survivorship.replace_table(survivorship.beside(erased, "__done"), done) %}
    {% endif %}
    {{ return("") }}
{% endmacro %}


{% macro purge_table(table, purge) %}
    {% set existing = survivorship.current_copy(table) %}
    {% do survivorship.forget_fingerprints(table) %}
    {% if existing and not existing.is_view %}
        {% do survivorship.purge_rows(table, purge.where, purge.get("set")) %}
    {% endif %}
    {# What a dead run may have left. #}
    {% for suffix in ("__next", "__touched", "__dbt_tmp", "__dbt_backup") %}
        {% do survivorship.drop_table(survivorship.beside(table, suffix)) %}
    {% endfor %}
{% endmacro %}


{% macro purge_copies(table, labels, purge) %}
    {% if purge.role in survivorship.saved_stages() %}
        {% for copy in survivorship.saved_copies(table, labels).values() %}
            {% do survivorship.purge_rows(copy, purge.get("in_copies", purge.where), none) %}
            {% do survivorship.drop_table(survivorship.beside(copy, "__next")) %}
        {% endfor %}
    {% endif %}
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


{# A hook's SQL. `places` selects `number:sheet` for each row to delete from the model that holds a workbook. #}
{% macro purge_workbook(name, places, after=none) %}
    {% if execute and (model.name == name or survivorship.own_or(name, "")) %}
        delete from {{ survivorship.own_relation(name) }} where number || ':' || sheet in ({{ places }})
    {% endif %}
{% endmacro %}


{% macro purged_up_to(erased) %}
    {{ return(survivorship.last_run(execute and survivorship.current_copy(survivorship.beside(erased, "__done")))) }}
{% endmacro %}


{% macro is_purge_due(erased) %}
    {{ return(survivorship.last_run(erased) > survivorship.purged_up_to(erased)) }}
{% endmacro %}
