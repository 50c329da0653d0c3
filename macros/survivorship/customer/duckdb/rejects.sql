{# Written by `survivorship compile` as duckdb/rejects.sql. Edit the rule file, not this. -#}

{% macro duckdb__customer__rejects() -%}

with

{{ duckdb__customer__input() }},

failing as (
    select *
    from validated_2
    where (case
        when (position('+' in id_given) > 0 or position('.' in id_given) > 0 or position(',' in id_given) > 0) then regexp_full_match(id_given, '(.*[|])?-?[0-9]([.,][0-9]+[eE][+]?|[eE][+])[0-9]+([|].*)?')
        else false
    end or case
        when (position('+' in entity_id_given) > 0 or position('.' in entity_id_given) > 0 or position(',' in entity_id_given) > 0) then regexp_full_match(entity_id_given, '(.*[|])?-?[0-9]([.,][0-9]+[eE][+]?|[eE][+])[0-9]+([|].*)?')
        else false
    end or id_given is null or updated_at_text is not null and updated_at_read is null or revenue_given is not null and revenue_read is null or tags_given is not null and tags_split is null or email_is_invalid)
),

rejected as (
    select
        source_name as source,
        id_given as record_id,
        'record_id' as field,
        id_given as value,
        'is in exponent form' as reason
    from failing
    where case
        when (position('+' in id_given) > 0 or position('.' in id_given) > 0 or position(',' in id_given) > 0) then regexp_full_match(id_given, '(.*[|])?-?[0-9]([.,][0-9]+[eE][+]?|[eE][+])[0-9]+([|].*)?')
        else false
    end
    union all
    select
        source_name as source,
        id_given as record_id,
        'customer_id' as field,
        entity_id_given as value,
        'is in exponent form' as reason
    from failing
    where case
        when (position('+' in entity_id_given) > 0 or position('.' in entity_id_given) > 0 or position(',' in entity_id_given) > 0) then regexp_full_match(entity_id_given, '(.*[|])?-?[0-9]([.,][0-9]+[eE][+]?|[eE][+])[0-9]+([|].*)?')
        else false
    end
    union all
    select
        source_name as source,
        id_given as record_id,
        'record_id' as field,
        id_given as value,
        'is missing' as reason
    from failing
    where id_given is null
    union all
    select
        source_name as source,
        id_given as record_id,
        'updated_at' as field,
        updated_at_text as value,
        'cannot be read as timestamp' as reason
    from failing
    where updated_at_text is not null and updated_at_read is null
    union all
    select
        source_name as source,
        id_given as record_id,
        'revenue' as field,
        revenue_given as value,
        'cannot be read as decimal(12,2)' as reason
    from failing
    where revenue_given is not null and revenue_read is null
    union all
    select
        source_name as source,
        id_given as record_id,
        'tags' as field,
        tags_given as value,
        'cannot be read as list' as reason
    from failing
    where tags_given is not null and tags_split is null
    union all
    select
        source_name as source,
        id_given as record_id,
        'email' as field,
        email_given as value,
        'is not valid' as reason
    from failing
    where email_is_invalid
)

select distinct source, record_id, field, value, reason
from rejected

{%- endmacro %}
