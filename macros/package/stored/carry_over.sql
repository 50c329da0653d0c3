{#
    Moves an entity's stored tables and saved copies from each former home. All are copied before any is dropped,
    so a run that dies is simply repeated. `roles` are the entity's models, whose old tables are dropped too,
    since no erasure would reach them. The table `__moved` stays, and stops a run under the old name.
#}
{% macro carry_over(entity, homes, roles) %}
    {% for home in homes if execute and not survivorship.is_trial_run() %}
        {% set logs = ["ids", "erased", "rulings", "journal", "runs", "marks", "volumes"] %}
        {% set stored = ["erased__done", "runs__pruned", "drift__open", "members"] + logs %}
        {% set old = {} %}
        {% for role in stored + roles + ["crosswalk", "history", "changes", "drift", "redirects", "review", "matches"] %}
            {% set table = survivorship.relation_at(entity, survivorship.place_of(entity, role, home)) %}
            {% set is_own = table | string | lower == survivorship.own_relation(entity ~ "__" ~ role) | string | lower %}
            {% if not is_own and not survivorship.is_built_by_dbt(table) %}
                {% do old.update({role: table}) %}
            {% endif %}
        {% endfor %}

        {% if "volumes" in old and survivorship.current_copy(old.volumes) %}
            {% set moves = survivorship.saved_copy_moves(entity, old) %}
            {% for role in stored if survivorship.current_copy(old[role]) %}
                {% do moves.append([old[role], survivorship.own_relation(entity ~ "__" ~ role), role in logs]) %}
            {% endfor %}
            {% for old_table, new_table, is_log in moves if is_log %}
                {% do survivorship.require_room(old_table, new_table) %}
            {% endfor %}

            {% set tombstone = survivorship.relation_at(entity, survivorship.place_of(entity, "moved", home)) %}
            {% set new_home = dbt.escape_single_quotes(entity ~ " in " ~ survivorship.own_relation(entity ~ "__records").schema) %}
            {% do survivorship.replace_table(tombstone, "select '" ~ new_home ~ "' as moved_to") %}
            {# DuckDB writes to one database in a transaction. #}
            {% do survivorship.commit() %}
            {% for old_table, new_table, _ in moves %}
                {% do survivorship.replace_table(new_table, "select * from " ~ survivorship.current_copy(old_table)) %}
                {% do survivorship.commit() %}
            {% endfor %}
            {% do survivorship.drop_table(survivorship.own_relation(entity ~ "__moved")) %}

            {# The volumes go last, since the next run looks for them. #}
            {% for role, table in old.items() if role not in stored + survivorship.result_roles() %}
                {% do survivorship.drop_table(table) %}
            {% endfor %}
            {% for role, table in old.items() if role in ("golden", "lineage") %}
                {% do survivorship.forget_fingerprints(table) %}
            {% endfor %}
            {% for old_table, _, _ in moves %}
                {% do survivorship.drop_table(survivorship.beside(old_table, "__next")) %}
                {% do survivorship.drop_table(old_table) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {{ return("") }}
{% endmacro %}


{% macro saved_copy_moves(entity, old) %}
    {% set first = survivorship.last_run(survivorship.current_copy(old.runs__pruned)) + 1 %}
    {% set labels = range(first, survivorship.last_run(survivorship.current_copy(old.runs)) + 1) | map("string") | list + ["undo"] %}
    {% set moves = [] %}
    {% for stage in survivorship.saved_stages() if stage in old %}
        {% for label, copy in survivorship.saved_copies(old[stage], labels).items() %}
            {% do moves.append([copy, survivorship.beside(survivorship.own_relation(entity ~ "__" ~ stage), "__" ~ label), false]) %}
        {% endfor %}
    {% endfor %}
    {{ return(moves) }}
{% endmacro %}


{# The new home's log may only be empty, or the copy that a dead run made. #}
{% macro require_room(old_table, new_table) %}
    {% if survivorship.current_copy(new_table) %}
        {% set summary = "select count(*) as row_count, max(recorded_at) as latest from " %}
        {% set there = run_query(summary ~ survivorship.current_copy(old_table)).rows[0].values() %}
        {% set here = run_query(summary ~ survivorship.current_copy(new_table)).rows[0].values() %}
        {% if here[0] and here != there %}
            {{ exceptions.raise_compiler_error(
                "Both " ~ old_table ~ " and " ~ new_table ~ " hold stored data, so nothing was moved. To keep the old, "
                ~ "drop the new entity's stored tables. To keep the new, take `renamed_from` out."
            ) }}
        {% endif %}
    {% endif %}
{% endmacro %}
