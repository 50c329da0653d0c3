{# Changing tables so that a run killed at any point loses nothing, with or without transactions. #}

{% macro has_transactions() %}
    {{ return(target.type in ("duckdb", "postgres", "redshift")) }}
{% endmacro %}


{% macro commit() %}
    {% if survivorship.has_transactions() %}{% do adapter.commit() %}{% endif %}
{% endmacro %}


{% macro execute_sql(sql) %}
    {% call statement("survivorship") %}{{ sql }}{% endcall %}
{% endmacro %}


{# dbt's own `create_table_as` may replace, and would give the table the running model's location. #}
{% macro create_sql(kind, name, select) %}
    create {{ kind }} {{ name }} {{ file_format_clause() if target.type in ("spark", "databricks") }}
    as {{ select }}
{% endmacro %}


{% macro create_table(relation, select) %}
    {# Redshift takes no `if not exists` together with a query. #}
    {% set kind = "table" if target.type == "redshift" else "table if not exists" %}
    {% do survivorship.execute_sql(survivorship.create_sql(kind, relation, select)) %}
    {% do survivorship.cache_table(relation) %}
{% endmacro %}


{# Postgres would plan a join to a new table without knowing its size. #}
{% macro analyze(table) %}
    {% if target.type == "postgres" %}{% do run_query("analyze " ~ table) %}{% endif %}
{% endmacro %}


{# Snowflake seeks names in upper case. Without `dbt_created`, finding this one in lower case is an error. #}
{% macro cache_table(relation) %}
    {% do adapter.cache_added(relation.incorporate(dbt_created=true)) %}
{% endmacro %}


{% macro drop_table(relation) %}
    {% set existing = load_cached_relation(relation) %}
    {% if existing is not none %}{% do adapter.drop_relation(existing) %}{% endif %}
{% endmacro %}


{% macro rename_table(relation, to) %}
    {% do adapter.rename_relation(relation, to) %}
    {# The renamed entry keeps the quoting with which the warehouse listed it. #}
    {% do adapter.cache_dropped(to) %}
    {% do survivorship.cache_table(to) %}
{% endmacro %}


{# The table, ready to be written to, or none. #}
{% macro own_table(relation) %}
    {% set existing = survivorship.current_copy(relation) %}
    {% if existing is none %}
        {{ return(none) }}
    {% elif existing.identifier | lower != relation.identifier | lower %}
        {% do survivorship.rename_table(existing, relation) %}
    {% elif existing.is_view %}
        {# `dbt clone` leaves a view of another target's table, which must not be written through. #}
        {% do survivorship.swap_in(relation, "select * from " ~ relation) %}
    {% endif %}
    {{ return(relation) }}
{% endmacro %}


{# The successor is complete before the table goes, so `current_copy` always finds one of them. #}
{% macro swap_in(relation, select, as_model=false) %}
    {% set successor = survivorship.beside(relation, "__next") %}
    {% do survivorship.drop_table(successor) %}
    {% if as_model %}
        {% do survivorship.execute_sql(get_create_table_as_sql(false, successor, select)) %}
        {% do survivorship.cache_table(successor) %}
    {% else %}
        {% do survivorship.create_table(successor, select) %}
    {% endif %}
    {% do survivorship.drop_table(relation) %}
    {% do survivorship.rename_table(successor, relation) %}
{% endmacro %}


{% macro replace_table(relation, select) %}
    {% do survivorship.own_table(relation) %}
    {% do survivorship.swap_in(relation, select) %}
{% endmacro %}


{# On the others that depends on the table's format, and Delta refuses nested subqueries. #}
{% macro changes_rows_in_place() %}
    {{ return(target.type not in ("spark", "databricks", "trino")) }}
{% endmacro %}


{# `changes` has SQL for each column that it sets. #}
{% macro update_rows(relation, changes, condition) %}
    {% if survivorship.changes_rows_in_place() %}
        {% set update %}
            update {{ relation }}
            set {% for name, sql in changes.items() %}{{ name }} = {{ sql }}{{ ", " if not loop.last }}{% endfor %}
            where {{ condition }}
        {% endset %}
        {% do survivorship.execute_sql(update) %}
    {% else %}
        {% set rewritten %}
            select {% for name in survivorship.table_columns(relation) -%}
                {{ "case when is_updated then " ~ changes[name] ~ " else " ~ name ~ " end as " if name in changes }}{{ name }}{{ ", " if not loop.last }}
            {%- endfor %}
            from (select *, {{ condition }} as is_updated from {{ relation }}) as judged
        {% endset %}
        {% do survivorship.swap_in(relation, rewritten) %}
    {% endif %}
{% endmacro %}


{% macro delete_rows(relation, condition) %}
    {% if survivorship.own_table(relation) is none %}
    {% elif not survivorship.changes_rows_in_place() %}
        {% set kept = "case when " ~ condition ~ " then 0 else 1 end = 1" %}
        {% do survivorship.swap_in(relation, "select * from " ~ relation ~ " where " ~ kept) %}
    {% else %}
        {% do survivorship.execute_sql("delete from " ~ relation ~ " where " ~ condition) %}
    {% endif %}
{% endmacro %}
