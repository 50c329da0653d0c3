{# Written by `survivorship compile` as customer/customer__lineage.sql. Edit the rule file, not this. -#}

{{ survivorship.require(2, 'rules/customer.yml', ['duckdb']) -}}
{{ config(
    materialized='table',
    pre_hook=['{{ survivorship.forget_fingerprints(this) }}']
) -}}
-- depends_on: {{ ref('customer__golden') }}

{{ adapter.dispatch('customer__lineage')() }}
