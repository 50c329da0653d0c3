{# Written by `survivorship compile` as duckdb/records.sql. Edit the rule file, not this. -#}

{% macro duckdb__customer__records() -%}

with

{{ duckdb__customer__input() }},

cleaned as not materialized (
    select
        source_name as source,
        id_given as record_id,
        entity_key as "customer_id",
        updated_at_read as updated_at,
        name_given as "name",
        email_valid as "email",
        phone_given as "phone",
        company_given as "company",
        title_given as "title",
        revenue_read as "revenue",
        plan_given as "plan",
        tags_read as "tags",
        city_given as "city",
        case
            when case
                when (position('+' in id_given) > 0 or position('.' in id_given) > 0 or position(',' in id_given) > 0) then regexp_full_match(id_given, '(.*[|])?-?[0-9]([.,][0-9]+[eE][+]?|[eE][+])[0-9]+([|].*)?')
                else false
            end then 'record_id' || ' value [' || coalesce(id_given, '') || '] is in exponent form. Export the column as text, with all its digits'
            when case
                when (position('+' in entity_id_given) > 0 or position('.' in entity_id_given) > 0 or position(',' in entity_id_given) > 0) then regexp_full_match(entity_id_given, '(.*[|])?-?[0-9]([.,][0-9]+[eE][+]?|[eE][+])[0-9]+([|].*)?')
                else false
            end then 'customer_id' || ' value [' || coalesce(entity_id_given, '') || '] is in exponent form. Export the column as text, with all its digits'
            when id_given is null then 'record_id' || ' value [' || coalesce(id_given, '') || '] is missing. Give every row an `id`'
            when updated_at_text is not null and updated_at_read is null then 'updated_at' || ' value [' || coalesce(updated_at_text, '') || '] cannot be read as timestamp. Fix it, or set the source''s `updated_at_format`'
            when revenue_given is not null and revenue_read is null then 'revenue' || ' value [' || coalesce(revenue_given, '') || '] cannot be read as decimal(12,2). Fix it, round it under `columns`, or set the field''s `decimal_mark`, `currency` or `null_values`'
            when tags_given is not null and tags_split is null then 'tags' || ' value [' || coalesce(tags_given, '') || '] cannot be read as list. Fix it, or set the field''s `separator` or `null_values`'
        end as bad_value
    from validated_2
),

-- Few ids repeat, and only their rows are compared.
repeated_ids as (
    select hash(source, record_id) as repeated_hash
    from cleaned
    qualify repeated_hash = lag(repeated_hash) over (order by repeated_hash)
),

copies as (
    select
        source,
        record_id,
        "customer_id",
        updated_at,
        "name",
        "email",
        "phone",
        "company",
        "title",
        "revenue",
        "plan",
        "tags",
        "city",
        bad_value,
        row_number() over (partition by record_id, source order by bad_value nulls last) as copy_number,
        case
            when count(*) over (partition by record_id, source) > 1 then coalesce(';city=' || cast(length("city") as varchar) || ':' || "city", '')
            || coalesce(';company=' || cast(length("company") as varchar) || ':' || "company", '')
            || coalesce(';customer_id=' || cast(length("customer_id") as varchar) || ':' || "customer_id", '')
            || coalesce(';email=' || cast(length("email") as varchar) || ':' || "email", '')
            || coalesce(';name=' || cast(length("name") as varchar) || ':' || "name", '')
            || coalesce(';phone=' || cast(length("phone") as varchar) || ':' || "phone", '')
            || coalesce(';plan=' || cast(length("plan") as varchar) || ':' || "plan", '')
            || coalesce(';revenue=' || cast(length(cast("revenue" as varchar)) as varchar) || ':' || cast("revenue" as varchar), '')
            || coalesce(';tags=' || cast(length(cast(to_json("tags") as varchar)) as varchar) || ':' || cast(to_json("tags") as varchar), '')
            || coalesce(';title=' || cast(length("title") as varchar) || ':' || "title", '')
            || coalesce(';updated_at=' || cast(length(cast(updated_at as varchar)) as varchar) || ':' || cast(updated_at as varchar), '')
        end as copy_content
    from cleaned semi join repeated_ids on hash(source, record_id) = repeated_hash
),

compared as (
    select
        *,
        min(copy_content) over (partition by record_id, source) <> max(copy_content) over (partition by record_id, source) as copies_differ
    from copies
),

-- Exact copies are one record.
deduplicated as (
    select
        source,
        record_id,
        "customer_id",
        updated_at,
        "name",
        "email",
        "phone",
        "company",
        "title",
        "revenue",
        "plan",
        "tags",
        "city",
        bad_value,
        cast(null as varchar) as repeated_id
    from cleaned
    anti join repeated_ids on hash(source, record_id) = repeated_hash
    union all
    select
        source,
        record_id,
        "customer_id",
        updated_at,
        "name",
        "email",
        "phone",
        "company",
        "title",
        "revenue",
        "plan",
        "tags",
        "city",
        bad_value,
        case
            when copies_differ then 'Source ' || source || ' has the record id ' || record_id || ' more than once, with different content. Make the `id` unique, or name a `version` column.'
        end as repeated_id
    from compared
    where copy_number = 1
),

checked as (
    select
        source,
        record_id,
        "customer_id",
        updated_at,
        "name",
        "email",
        "phone",
        "company",
        "title",
        "revenue",
        "plan",
        "tags",
        "city",
        coalesce(
            case
                when bad_value is not null then 'Bad value in source ' || coalesce(source, '?') || ', record ' || coalesce(record_id, '?') || ': ' || bad_value || '. To go on without such values set `on_bad_value: skip`. customer__rejects lists them all.'
            end,
            repeated_id
        ) as bad_value
    from deduplicated
)

select
    source,
    record_id,
    if(bad_value is null, "customer_id", error(bad_value)) as "customer_id",
    updated_at,
    "name",
    "email",
    "phone",
    "company",
    "title",
    "revenue",
    "plan",
    "tags",
    "city"
from checked

{%- endmacro %}
