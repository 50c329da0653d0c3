{# Working tables that a model fills in its pre-hooks, and drops in its post-hook. #}

{% macro fill_step(name, query) %}
    {% if execute %}
        {% if not survivorship._scratch_is_temporary() and load_cached_relation(survivorship.beside(this, "_tmp_" ~ name)) %}
            {# A run died here. #}
            {% do survivorship.drop_steps([name]) %}
        {% endif %}
        {% do survivorship.scratch_table(query, [], "_" ~ name) %}
    {% endif %}
    {{ return("") }}
{% endmacro %}


{% macro drop_steps(names) %}
    {% for name in names if execute %}
        {% do run_query("drop table if exists " ~ survivorship.scratch_name("_" ~ name)) %}
    {% endfor %}
    {{ return("") }}
{% endmacro %}


{# A constant SQL condition, with which the warehouse skips a large table altogether. #}
{% macro any_step_has_rows(names) %}
    {% set selects = [] %}
    {% for name in names %}
        {% do selects.append("select 1 as one from " ~ survivorship.scratch_name("_" ~ name)) %}
    {% endfor %}
    {{ return("1 = 1" if execute and survivorship.has_rows(selects | join(" union all ")) else "1 = 0") }}
{% endmacro %}
