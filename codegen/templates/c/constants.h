{%- if group.small %}
typedef enum {{ group.tag }} {
{%- for each in group.small %}
    {{ each.id }}{% if each.value %} = {{ each.value }}{% endif %},{% if each.doc %} /* {{ each.doc }} */{% endif %}
{%- endfor %}
} {{ group.tag }};
{%- endif %}
{%- for each in group.large %}
#define {{ each.id }} {{ each.value }}{% if each.doc %} /* {{ each.doc }} */{% endif %}
{%- endfor -%}
