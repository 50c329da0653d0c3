{#
    An append-only table for what cannot be rebuilt. A run adds its rows with one insert, so it is
    recorded whole or not at all, with or without transactions. --full-refresh changes nothing here.
#}
{% materialization survivorship_log, default %}
    {%- set stored = config.get("meta")["survivorship"] -%}
    {%- set log = this.incorporate(type="table") -%}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% do survivorship.open_log(log, stored.columns) %}

    {% call statement("main") %}
        {% if survivorship.is_trial_run() %}
            select count(*) from {{ log }}
        {% else %}
            {{ survivorship.append_sql(log, stored, compiled_code) }}
        {% endif %}
    {% endcall %}

    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do apply_grants(log, config.get("grants"), should_revoke=true) %}
    {% do persist_docs(log, model) %}
    {% do survivorship.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({"relations": [log]}) }}
{% endmaterialization %}


{# Under --empty and --sample the sources are cut short, so nothing may be concluded from them. #}
{% macro is_trial_run() %}
    {{ return(invocation_args_dict.get("empty") or invocation_args_dict.get("sample")) }}
{% endmacro %}


{# Makes sure that the table exists, is the target's own, and has today's columns. #}
{% macro open_log(log, columns) %}
    {% if survivorship.own_table(log) is none %}
        {% set nothing %}
            select {% for name, type in columns.items() %}cast(null as {{ type }}) as {{ name }}{{ ", " if not loop.last }}{% endfor %}
            from (select 1 as one) as one_row
            where 1 = 0
        {% endset %}
        {% do survivorship.create_table(log, nothing) %}
    {% elif not survivorship.is_trial_run() %}
        {% set added = survivorship.added_nulls(log, columns) %}
        {% if added %}{% do survivorship.swap_in(log, "select *" ~ added ~ " from " ~ log) %}{% endif %}
    {% endif %}
    {% if target.type in ("postgres", "redshift") %}
        {# Another run's insert waits, and then sees this one's. #}
        {% do survivorship.execute_sql("lock table " ~ log ~ (" in exclusive mode" if target.type == "postgres")) %}
    {% endif %}
{% endmacro %}


{# To follow `select *`: the columns that a table of an older format lacks. #}
{% macro added_nulls(table, columns) %}
    {% set present, nulls = survivorship.table_columns(table), [] %}
    {% for name, type in columns.items() if name not in present %}
        {% do nulls.append(", cast(null as " ~ type ~ ") as " ~ name) %}
    {% endfor %}
    {{ return(nulls | join) }}
{% endmacro %}


{% macro nulls_for_missing_columns(name, columns) %}
    {% set table = execute and graph.nodes and survivorship.current_copy(survivorship.own_relation(name)) %}
    {{ return(survivorship.added_nulls(table, columns) if table else "") }}
{% endmacro %}


{# A constant SQL condition: no run of this format has written to the log yet. #}
{% macro has_older_format(name, version) %}
    {% set log = survivorship.own_or(name, "") %}
    {% set found = log and run_query("select max(format_version) as version from " ~ log).rows[0][0] %}
    {{ return("1 = 1" if found and found < version else "1 = 0") }}
{% endmacro %}


{% macro check_format(relation, found, supported) %}
    {% if found is not none and found > supported %}
        {{ exceptions.raise_compiler_error(
            relation ~ " was written by a newer survivorship (format " ~ found ~ "). Upgrade, and compile again."
        ) }}
    {% endif %}
{% endmacro %}


{# Times are stored as text that sorts, and that no connection's time zone can shift. #}
{% macro clock(moment) %}
    {{ return(moment.strftime("%Y-%m-%d %H:%M:%S.%f")) }}
{% endmacro %}


{# The rows are numbered after the log's last run, and after the run `beyond`. #}
{% macro append_sql(log, stored, sql, beyond=0) %}
    {%- set run_at = survivorship.clock(run_started_at) -%}
    {%- set version, number, recorded_at = run_query(
        "select max(format_version) as version, max(run_number) as number,"
        ~ " max(case when run_id <> '" ~ invocation_id ~ "' then recorded_at end) as latest from " ~ log
    ).rows[0].values() -%}

    {%- do survivorship.check_format(log, version, stored.format_version) -%}
    {%- if recorded_at is not none and recorded_at | string > run_at -%}
        {{ exceptions.raise_compiler_error(
            "Another run wrote to " ~ log ~ " after this one started, so this one is not recorded. Run it again."
        ) }}
    {%- endif -%}

    {%- set run = {
        "format_version": stored.format_version,
        "run_number": [(number or 0) | int, beyond] | max + 1,
        "run_id": "'" ~ invocation_id ~ "'",
        "run_at": "'" ~ run_at ~ "'",
        "recorded_at": "'" ~ survivorship.clock(modules.datetime.datetime.now(modules.pytz.utc)) ~ "'",
    } -%}

    insert into {{ log }} ({{ stored.columns | join(", ") }})
    select {% for name, type in stored.columns.items() %}cast({{ run.get(name, name) }} as {{ type }}){{ ", " if not loop.last }}{% endfor %}
    from (
{{ sql }}
    ) as added
{% endmacro %}
