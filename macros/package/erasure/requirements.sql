{# For an entity whose rule file has no `erasures`. Its models could not keep anybody out. #}
{% macro require_nobody_erased(entity, rule_file, workbooks) %}
    {% set erased = survivorship.own_or(entity ~ "__erased", "") %}
    {% if erased and survivorship.has_rows("select kind from " ~ erased ~ " where kind = 'record'") %}
        {# These have just been loaded again, with everybody. #}
        {% for name in workbooks if model.name == entity ~ "__records" and survivorship.own_or(name, "") %}
            {% do survivorship.delete_rows(survivorship.own_relation(name), "true") %}
            {% do survivorship.commit() %}
        {% endfor %}
        {{ exceptions.raise_compiler_error(
            "People were erased from " ~ entity ~ ", and " ~ rule_file ~ " no longer has `erasures`, so they would "
            ~ "come back. Put that key back. Its relation may be empty."
        ) }}
    {% endif %}
    {{ return("") }}
{% endmacro %}


{#
    History would keep the people whom an entity further up has erased, unless it is known which records are theirs.
    `sources` are pairs of a source that does not say, and the model that it reads.
#}
{% macro require_erasures_followed(entity, rule_file, sources) %}
    {% for source, name in sources if execute and not survivorship.is_trial_run() %}
        {% for other in survivorship.entities_before(name) if other != entity %}
            {% set erased = survivorship.own_or(other ~ "__erased", "") %}
            {% if erased and survivorship.has_rows("select kind from " ~ erased ~ " where kind in ('entity', 'former')") %}
                {{ exceptions.raise_compiler_error(
                    "In " ~ rule_file ~ ", source `" ~ source ~ "` is built from " ~ other ~ ", which has erased people, "
                    ~ "and the history of " ~ entity ~ " may hold them. If the source's `id` is the key of " ~ other
                    ~ ", give it `erased_with: " ~ other ~ "`. If it holds none of their values, or " ~ entity
                    ~ " has requests of its own for them, give it `erased_with: []`."
                ) }}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return("") }}
{% endmacro %}


{# The entities that erase, and that the model is built from, directly or through others. #}
{% macro entities_before(name) %}
    {% set start = survivorship.model_node(name) %}
    {% set found, seen, entities = [start.unique_id] if start else [], {}, [] %}
    {# Jinja has no `while`. #}
    {% for index in range(graph.nodes | length) %}
        {% if index < found | length %}
            {% set node = graph.nodes[found[index]] %}
            {% set other = node.name.rpartition("__")[0] %}
            {% if other and survivorship.model_node(other ~ "__erasing") %}
                {% do entities.append(other) %}
            {% else %}
                {% for parent in node.depends_on.get("nodes", []) if parent in graph.nodes and parent not in seen %}
                    {% do seen.update({parent: true}) %}
                    {% do found.append(parent) %}
                {% endfor %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {{ return(entities | unique | list) }}
{% endmacro %}


{# Fails on a request or release that did nothing, and on records that an erased key took in this run. #}
{% test no_surprising_erasure(model) %}

select * from {{ model }}
where outcome in ('matched_nothing', 'release_matched_nothing', 'release_refused')
    or (outcome = 'erased_under_key' and run_id = '{{ invocation_id }}')

{% endtest %}
