{#
    The pre-hook of each model that a brake holds back. It raises while `__brakes` has rows that no run accepted.

    after:             the model that must be built first. Naming it here makes it a dependency.
    stores_placements: the model would keep what a trial run worked out.
#}
{% macro hold(entity, off_in, after, stores_placements=false) %}
    {% set brakes = not survivorship.is_trial_run() and survivorship.own_or(entity ~ "__brakes", "") %}
    {% set rows = run_query("select brake, message, examples, after_run from " ~ brakes ~ " order by 1, 2").rows if brakes else [] %}
    {% set findings = [] %}
    {% for brake, message, examples, _ in rows if message %}
        {% do findings.append([brake, message ~ (" For example, the keys " ~ examples ~ "." if examples else "")]) %}
    {% endfor %}
    {% if "trial" in rows | map("first") and (stores_placements or findings) %}
        {{ exceptions.raise_compiler_error(
            "The steps before " ~ model.name ~ " were last built with --empty or --sample. "
            ~ "Build them together: dbt build --select +" ~ model.name ~ "+"
        ) }}
    {% endif %}
    {# Once the marks have moved on, a run has accepted these. #}
    {% if findings and rows[0][3] | int == survivorship.run_reached(entity ~ "__marks") %}
        {% do survivorship.stop_unless_accepted(entity, off_in, findings) %}
    {% endif %}
    {{ return("") }}
{% endmacro %}


{#
    `findings` are pairs of a brake and its message. An acceptance names the entity, the last run in its marks and
    the brakes, so one that is left in a schedule accepts nothing else.
#}
{% macro stop_unless_accepted(entity, off_in, findings) %}
    {% set prefix = entity ~ "/" ~ survivorship.run_reached(entity ~ "__marks") ~ "/" %}
    {% set tripped = findings | map("first") | list %}
    {% set accepted, for_others = [], [] %}
    {% for code in survivorship.listed_var("survivorship_accept") | map("string") %}
        {% if code.startswith(prefix) %}
            {% do accepted.extend(code[prefix | length:].split("+")) %}
        {% elif "/" in code and not code.startswith(entity ~ "/") %}
            {% do for_others.append(code) %}
        {% endif %}
    {% endfor %}
    {% set may_be_empty = survivorship.listed_var("survivorship_allow_empty") %}
    {% if "empty" in tripped and (entity in may_be_empty or true in may_be_empty) %}
        {% do accepted.extend(["empty", "lost", "split"]) %}
    {% endif %}

    {% if target.name not in off_in and tripped | reject("in", accepted) | list %}
        {% set code = prefix ~ (accepted + tripped) | unique | sort | join("+") %}
        {% set codes = "[" ~ (for_others + [code]) | join(", ") ~ "]" if for_others else code %}
        {{ exceptions.raise_compiler_error(
            "The run of " ~ entity ~ " is stopped. Its golden records, crosswalk and stored tables are as they were.\n- "
            ~ findings | map("last") | join("\n- ")
            ~ "\nMend the cause and build everything again, since `dbt retry` would not read the sources."
            ~ "\nOr, if this is right, run once with --vars 'survivorship_accept: " ~ codes ~ "'"
        ) }}
    {% endif %}
{% endmacro %}


{% macro listed_var(name) %}
    {% set value = var(name, none) %}
    {{ return([] if value is none else value if value is iterable and value is not string else [value]) }}
{% endmacro %}


{# A SQL condition. #}
{% macro in_trial_run() %}
    {{ return("1 = 1" if survivorship.is_trial_run() else "1 = 0") }}
{% endmacro %}


{# The placements become what the next run is compared with. #}
{% macro remember_members(entity, placements) %}
    {% if execute and not survivorship.is_trial_run() %}
        {% set members = survivorship.own_relation(entity ~ "__members") %}
        {% set changes = "select 1 as one from " ~ placements
            ~ " where was_present <> is_present or coalesce(old_key, '') <> coalesce(new_key, '')" %}
        {% if not survivorship.current_copy(members) or survivorship.has_rows(changes) %}
            {% set present = "select source, record_id, new_key as entity_key from " ~ placements ~ " where is_present" %}
            {% do survivorship.replace_table(members, present) %}
        {% endif %}
    {% endif %}
    {{ return("") }}
{% endmacro %}
