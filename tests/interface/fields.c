#include "fields.h"

#include <stdio.h>
#include <string.h>

Fields fields_read(const char *name)
{
    const char *path = project_path(arena_printf(arena, "tests/interface/data/%s", name));
    Fields fields = {0};
    for (char *rest = arena_strdup(arena, read_file(path)), *line; (line = strsep(&rest, "\n"));) {
        char object[64], key[64], type[64];
        if (!*line || *line == '#')
            continue;
        REQUIRE(sscanf(line, "%63[^.].%63s %63s", object, key, type) == 3);
        ARRAY_PUSH(arena, &fields,
                   (Field){arena_strdup(arena, object), arena_strdup(arena, key),
                           arena_strdup(arena, type), strstr(line, " optional") != NULL,
                           strstr(line, " nullable") != NULL});
    }
    return fields;
}

static bool has_type(json_object *value, const char *type)
{
    json_type actual = json_object_get_type(value);
    if (same_string(type, "string"))
        return actual == json_type_string;
    if (same_string(type, "boolean"))
        return actual == json_type_boolean;
    if (same_string(type, "integer"))
        return actual == json_type_int;
    if (same_string(type, "number"))
        return actual == json_type_int || actual == json_type_double;
    return actual ==
           (*type == '[' || same_string(type, "array") ? json_type_array : json_type_object);
}

static void check_value(Fields *fields, Field *field, json_object *value, const char *type);

static void check_members(Fields *fields, json_object *object, const char *type)
{
    bool is_listed = false;
    ARRAY_EACH (field, fields) {
        if (!same_string(field->object, type))
            continue;
        is_listed = true;
        json_object *value;
        if (!json_object_object_get_ex(object, field->name, &value)) {
            if (!field->optional)
                test_fail("the released field %s.%s is missing", type, field->name);
        } else if (value || !field->nullable) {
            check_value(fields, field, value, field->type);
        }
    }
    if (!is_listed)
        test_fail("the list has no object %s", type);
}

static void check_value(Fields *fields, Field *field, json_object *value, const char *type)
{
    if (!has_type(value, type))
        test_fail("the released field %s.%s is %s, but has %.80s", field->object, field->name,
                  field->type, json_object_to_json_string(value));
    if (*type != '[' && *type != '{') {
        field->seen = true;
        if (json_object_is_type(value, json_type_object))
            check_members(fields, value, type);
        return;
    }
    const char *item_type = arena_strndup(arena, type + 1, strlen(type) - 2);
    if (*type == '[') {
        for (size_t i = 0; i < json_object_array_length(value); i++)
            check_value(fields, field, json_object_array_get_idx(value, i), item_type);
        return;
    }
    json_object_iter member;
    json_object_object_foreachC(value, member)
    {
        if (member.val)
            check_value(fields, field, member.val, item_type);
    }
}

void fields_check(Fields *fields, json_object *value, const char *type)
{
    check_value(fields, &(Field){"", "", type}, value, type);
}

void fields_require_all_seen(const Fields *fields)
{
    Strings unseen = {0};
    ARRAY_EACH (field, fields)
        if (!field->seen)
            ARRAY_PUSH(arena, &unseen, arena_printf(arena, "%s.%s", field->object, field->name));
    if (unseen.count)
        test_fail("released fields that never have a value: %s",
                  join_strings(arena, &unseen, ", "));
}
