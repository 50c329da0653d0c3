{# Finding tables in the current target. A `ref()` may be deferred to another, so nothing is written through one. #}

{% macro beside(relation, suffix) %}
    {{ return(relation.incorporate(path={"identifier": relation.identifier ~ suffix}, type="table")) }}
{% endmacro %}


{% macro model_node(name) %}
    {% set package = model.package_name if model is defined and model.resource_type == "model" else project_name %}
    {{ return(graph.nodes.get("model." ~ package ~ "." ~ name)) }}
{% endmacro %}


{# Where a model is built in this target. One that the rules no longer ask for is sought beside the records. #}
{% macro own_relation(name) %}
    {% set node = survivorship.model_node(name) %}
    {% set home = node or survivorship.model_node(modules.re.sub("(__open|__done|__pruned)$", "", name).rpartition("__")[0] ~ "__records") %}
    {{ return(api.Relation.create(
        database=home.database, schema=home.schema, identifier=node.alias if node else name, type="table"
    )) }}
{% endmacro %}


{# The table or, where a run died while replacing it, its successor. Otherwise none. #}
{% macro current_copy(relation) %}
    {{ return(load_cached_relation(relation) or load_cached_relation(survivorship.beside(relation, "__next"))) }}
{% endmacro %}


{% macro own_or(name, otherwise) %}
    {{ return(((execute and graph.nodes and survivorship.current_copy(survivorship.own_relation(name))) or otherwise) | string) }}
{% endmacro %}


{# A ref that --empty and --sample do not cut short. #}
{% macro whole(relation) %}
    {{ return(relation.render()) }}
{% endmacro %}


{% macro table_columns(relation) %}
    {{ return(adapter.get_columns_in_relation(relation) | map(attribute="name") | map("lower") | list) }}
{% endmacro %}


{% macro run_reached(name) %}
    {{ return(survivorship.last_run(survivorship.own_or(name, ""))) }}
{% endmacro %}


{# The highest run number in a table, which may be none. #}
{% macro last_run(rows) %}
    {{ return((run_query("select max(run_number) as run_number from " ~ rows).rows[0][0] or 0) | int if rows else 0) }}
{% endmacro %}
