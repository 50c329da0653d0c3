{#
    Where an entity's tables were before. A place is a model's custom database, custom schema and name, and never
    a full name, so that marks which were cloned from another target still mean tables of this one.
#}

{% macro place_of(entity, role, home=none) %}
    {% set records = survivorship.model_node(entity ~ "__records") %}
    {% set node = survivorship.model_node(entity ~ "__" ~ role) %}
    {% set place = [] %}
    {% for key in ("database", "schema") %}
        {% set now = (node or records).config[key] or "" %}
        {% set has_moved = home and home[key] is not none and now == (records.config[key] or "") %}
        {% do place.append(home[key] if has_moved else now) %}
    {% endfor %}
    {% set alias = node and node.config.alias %}
    {{ return(place + [node.alias if alias or (node and not home) else (home.entity if home else entity) ~ "__" ~ role]) }}
{% endmacro %}


{% macro relation_at(entity, place) %}
    {% set records = survivorship.model_node(entity ~ "__records") %}
    {% set database, schema, name = place %}
    {{ return(api.Relation.create(
        database=(records.database if database == (records.config.database or "") else generate_database_name(database or none, records) | trim),
        schema=(records.schema if schema == (records.config.schema or "") else generate_schema_name(schema or none, records) | trim),
        identifier=name,
        type="table",
    )) }}
{% endmacro %}


{# The models that others read. When one is built elsewhere, its old table is left for them. #}
{% macro result_roles() %}
    {{ return(["golden", "lineage", "crosswalk"]) }}
{% endmacro %}


{# Where a result model is, where it would be with no alias, and where it was under each former home. #}
{% macro known_places(entity, role, homes) %}
    {% set places = [survivorship.place_of(entity, role)] %}
    {% for home in [none] + homes %}
        {% set name = (home.entity if home else entity) ~ "__" ~ role %}
        {% do places.append(survivorship.place_of(entity, role, home)) %}
        {% do places.append(survivorship.place_of(entity, "records", home)[:2] + [name]) %}
    {% endfor %}
    {{ return(places) }}
{% endmacro %}


{# A query of `place`, for the marks. #}
{% macro place_rows(entity, homes) %}
    {% set names = [] %}
    {% for role in survivorship.result_roles() if execute and graph.nodes %}
        {% for place in survivorship.known_places(entity, role, homes) %}
            {% do names.append(([role] + place) | join("|")) %}
        {% endfor %}
    {% endfor %}
    {% for name in names | unique(case_sensitive=true) -%}
        select '{{ dbt.escape_single_quotes(name) }}' as place{{ " union all " if not loop.last }}
    {%- endfor %}
{% endmacro %}


{# Where a result model may have left a table and saved copies behind. #}
{% macro former_tables(entity, role, homes) %}
    {% if role not in survivorship.result_roles() %}{{ return([]) }}{% endif %}
    {% set places, marks = survivorship.known_places(entity, role, homes), survivorship.own_or(entity ~ "__marks", "") %}
    {% if marks %}
        {% set marked = "select distinct name from " ~ marks ~ " where kind = 'place' and name like '" ~ role ~ "|%'" %}
        {% for name in run_query(marked).columns[0].values() %}
            {% do places.append(name.split("|", 3)[1:]) %}
        {% endfor %}
    {% endif %}
    {% set taken = [survivorship.own_relation(entity ~ "__" ~ role) | string | lower] %}
    {% set tables = [] %}
    {% for place in places %}
        {% set table = survivorship.relation_at(entity, place) %}
        {% if table | string | lower not in taken %}
            {% do taken.append(table | string | lower) %}
            {% do tables.append(table) %}
        {% endif %}
    {% endfor %}
    {{ return(tables) }}
{% endmacro %}


{# A name that was ours may be another model's now. #}
{% macro is_built_by_dbt(table) %}
    {% for node in graph.nodes.values() if node.get("alias", "") | lower == table.identifier | lower %}
        {% if [node.database, node.schema] | map("lower") | list == [table.database, table.schema] | map("lower") | list %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}
