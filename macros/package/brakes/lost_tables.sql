{#
    Stops a run when a stored table is gone, or is behind where the marks last saw it.
    A table of `witnesses` is only ever built after its log, which covers the time before a log's first mark.
#}
{% macro require_stored_tables(entity, off_in) %}
    {% if not execute or survivorship.is_trial_run() %}{{ return("") }}{% endif %}
    {% set witnesses = {"ids": "redirects", "erased": "erased__done", "rulings": none, "journal": "runs", "runs": "runs__pruned"} %}
    {% set without_it = {
        "ids": "Without it, only the ids in the crosswalk are kept, and none of their past.",
        "erased": "Without it, erased people come back unless their requests are still listed.",
        "rulings": "Without it, a decision that has gone missing is not noticed.",
        "journal": "Without it, history starts again.",
        "runs": "Without it, the saved copies are dropped.",
    } %}
    {% set marked, reached = survivorship.marked_and_reached(entity, witnesses | list) %}

    {% set findings, lost = [], [] %}
    {% for role, witness in witnesses.items() if role == "erased" or survivorship.model_node(entity ~ "__" ~ role) %}
        {% set mark = marked.get(role, 0) %}
        {% set is_gone = role not in reached and (mark > 0 or (witness and survivorship.own_or(entity ~ "__" ~ witness, ""))) %}
        {# An erasure or `keep_days` may delete the last rows of these two, and an erasure even all. #}
        {% set may_shrink = role in ("journal", "rulings") %}
        {% set is_emptied = reached.get(role) == 0 and mark > 0 and reached.get("erased", 0) == marked.get("erased", 0) %}
        {% if is_gone or (is_emptied if may_shrink else reached.get(role, 0) < mark) %}
            {% do lost.append(role) %}
            {% do findings.append([
                "missing_" ~ role,
                "The stored table " ~ survivorship.own_relation(entity ~ "__" ~ role)
                ~ (" is missing." if is_gone else " has lost rows since the last run.")
                ~ " Restore it from a backup. " ~ without_it[role]
            ]) %}
        {% endif %}
    {% endfor %}
    {% set moved = survivorship.own_or(entity ~ "__moved", "") %}
    {% if moved %}
        {% set new_home = run_query("select moved_to from " ~ moved).rows[0][0] %}
        {% do findings.append([
            "moved", "Its stored tables were moved to " ~ new_home ~ ". To bring them back, name that under `renamed_from`."
        ]) %}
    {% endif %}

    {% if findings %}
        {% do survivorship.stop_unless_accepted(entity, off_in, findings) %}
        {% do survivorship.drop_table(survivorship.own_relation(entity ~ "__moved")) %}
        {% for role in lost %}
            {% do survivorship.start_again(entity, role, marked.get(role, 0)) %}
        {% endfor %}
    {% endif %}
    {{ return("") }}
{% endmacro %}


{# By role: each log's last run as the marks have it, and as it is. A log that does not exist is not among the second. #}
{% macro marked_and_reached(entity, roles) %}
    {% set selects, marks = [], survivorship.own_or(entity ~ "__marks", "") %}
    {% for role in roles %}
        {% set log = survivorship.own_or(entity ~ "__" ~ role, "") %}
        {% if log %}
            {% do selects.append("select '" ~ role ~ "' as name, 0 as marked_in, coalesce(max(run_number), 0) as amount from " ~ log) %}
        {% endif %}
    {% endfor %}
    {% if marks %}
        {% do selects.append(
            "select name, marked_in, amount from (select name, amount, run_number as marked_in,"
            ~ " max(run_number) over (partition by name) as last_marked_in from " ~ marks ~ " where kind = 'log') as logged"
            ~ " where marked_in = last_marked_in"
        ) %}
    {% endif %}
    {% set marked, reached = {}, {} %}
    {% for name, marked_in, amount in (run_query(selects | join(" union all ")).rows if selects else []) %}
        {% do (marked if marked_in else reached).update({name: amount | int}) %}
    {% endfor %}
    {{ return([marked, reached]) }}
{% endmacro %}


{# Saves what can be saved once the loss of a log is accepted. #}
{% macro start_again(entity, role, mark) %}
    {% set name = entity ~ "__" ~ role %}
    {% set log, node = survivorship.own_relation(name), survivorship.model_node(name) %}
    {% if node %}{% do survivorship.open_log(log, node.config.meta.survivorship.columns) %}{% endif %}
    {% set crosswalk = survivorship.current_copy(survivorship.own_relation(entity ~ "__crosswalk")) %}
    {% if role == "ids" and crosswalk %}
        {% set id = "cast(" ~ adapter.quote(adapter.get_columns_in_relation(crosswalk)[2].name) ~ " as " ~ dbt.type_bigint() ~ ")" %}
        {% set rows = "select source, record_id, " ~ id ~ " as stable_id, true as is_present from " ~ crosswalk ~ " where " ~ id ~ " > 0" %}
        {% do survivorship.execute_sql(survivorship.append_sql(log, node.config.meta.survivorship, rows, mark)) %}
    {% elif role == "erased" %}
        {% do survivorship.drop_table(survivorship.beside(log, "__done")) %}
    {% elif role == "runs" %}
        {# The marks are a run behind this log. #}
        {% set pruned = survivorship.beside(log, "__pruned") %}
        {% set first = survivorship.last_run(survivorship.current_copy(pruned)) + 1 %}
        {% for stage in survivorship.saved_stages() %}
            {% for number in range([first, 1] | max, mark + 2) %}
                {% do survivorship.drop_table(survivorship.beside(survivorship.own_relation(entity ~ "__" ~ stage), "__" ~ number)) %}
            {% endfor %}
        {% endfor %}
        {% do survivorship.drop_table(pruned) %}
    {% endif %}
{% endmacro %}
