{#
    Where the data names the sources: `named` are those that the rule file mentions, and `query` lists those that
    the records have. A misspelt name would let the wrong values win, and nothing else would show it.
#}
{% macro check_source_names(rule_file, named, query) %}
    {% if not execute or survivorship.is_trial_run() %}{{ return("") }}{% endif %}
    {% set present = run_query(query).columns[0].values() | map("string") | list %}
    {% for name in named if present and name not in present %}
        {% set near = [] %}
        {% for other in present | reject("in", named) | sort if survivorship.is_near_name(name, other) %}
            {% do near.append(other) %}
        {% endfor %}
        {% set cause = rule_file ~ " names the source `" ~ name ~ "`, which no record has." %}
        {% if near %}
            {{ exceptions.raise_compiler_error(
                cause ~ " Did you mean `" ~ near[0] ~ "`? If they are two sources, mention both, as in `source_ranking`."
            ) }}
        {% endif %}
        {% do exceptions.warn(cause) %}
    {% endfor %}
    {{ return("") }}
{% endmacro %}


{# Apart from case and punctuation, one slip of the hand, or two in a long name. `crm1` and `crm2` are no slip. #}
{% macro is_near_name(one, other) %}
    {% set one, other = modules.re.sub("[\\W_]", "", one | lower), modules.re.sub("[\\W_]", "", other | lower) %}
    {% set shorter = [one | length, other | length] | min %}
    {% set allowed = 0 if shorter < 2 else 1 if shorter < 8 else 2 %}
    {% if modules.re.sub("\\D", "", one) != modules.re.sub("\\D", "", other) or (one | length - other | length) | abs > allowed %}
        {{ return(false) }}
    {% endif %}
    {# The table of edit distances, in which two swapped letters count as one edit. #}
    {% set rows = [range(other | length + 1) | list] %}
    {% for i in range(1, one | length + 1) %}
        {% do rows.append([i]) %}
        {% for j in range(1, other | length + 1) %}
            {% set costs = [rows[i - 1][j] + 1, rows[i][j - 1] + 1, rows[i - 1][j - 1] + (one[i - 1] != other[j - 1]) | int] %}
            {% if i > 1 and j > 1 and one[i - 1] == other[j - 2] and one[i - 2] == other[j - 1] %}
                {% do costs.append(rows[i - 2][j - 2] + 1) %}
            {% endif %}
            {% do rows[i].append(costs | min) %}
        {% endfor %}
    {% endfor %}
    {{ return(rows[-1][-1] <= allowed) }}
{% endmacro %}
