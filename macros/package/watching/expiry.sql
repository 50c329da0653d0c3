{% macro cutoff(days) %}
    {{ return("'" ~ survivorship.clock(run_started_at - modules.datetime.timedelta(days=days)) ~ "'") }}
{% endmacro %}


{# Deletes the versions that ended before the cutoff. Members stay, since a later erasure needs them. #}
{% macro expire_journal(journal, days) %}
    {% if execute and not survivorship.is_trial_run() %}
        {% set expired %}
            select entity_key, run_at
            from (
                select entity_key, run_at, digest, lead(run_at) over (partition by entity_key order by run_number) as next_at
                from {{ journal }}
                where kind = 'version'
            ) as versions
            where case when digest is null then run_at else next_at end <= {{ survivorship.cutoff(days) }}
        {% endset %}
        {% set condition %}
            kind <> 'member' and entity_key || run_at in (select entity_key || run_at from ({{ expired }}) as expired)
        {% endset %}
        {% if run_query(expired ~ " limit 1") | length %}
            {% do survivorship.delete_rows(journal.incorporate(type="table"), condition) %}
        {% endif %}
    {% endif %}
    {{ return("") }}
{% endmacro %}
