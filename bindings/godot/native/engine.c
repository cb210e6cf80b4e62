#include "engine.h"

#include <stdlib.h>

/* Of `size` and `resize`, which all the arrays share. */
#define SIZE_HASH INT64_C(3173160232)
#define RESIZE_HASH INT64_C(848867239)

gd_interface gd;

static GDExtensionPtrBuiltInMethod size_methods[GD_TYPE(VARIANT_MAX)];
static GDExtensionPtrBuiltInMethod resize_methods[GD_TYPE(VARIANT_MAX)];

bool gd_load_interface(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library)
{
    bool has_all = true;
#define GD_FIND(type, name)                                                                        \
    gd.name = (GDExtensionInterface##type)(void (*)(void))find(#name);                             \
    has_all = has_all && gd.name;
    GD_FUNCTIONS(GD_FIND)
    gd.library = library;
    if (!has_all) {
        return false;
    }
    gd_storage size = gd_name("size"), resize = gd_name("resize");
    for (gd_type type = GD_TYPE(ARRAY); type <= GD_TYPE(PACKED_VECTOR3_ARRAY); type++) {
        size_methods[type] = gd.variant_get_ptr_builtin_method(type, &size, SIZE_HASH);
        resize_methods[type] = gd.variant_get_ptr_builtin_method(type, &resize, RESIZE_HASH);
    }
    gd_release(&size, GD_TYPE(STRING_NAME));
    gd_release(&resize, GD_TYPE(STRING_NAME));
    return true;
}

/* ---- Values ---- */

gd_storage gd_name(const char *text)
{
    gd_storage name = {{0}};
    gd.string_name_new_with_latin1_chars(&name, text, false);
    return name;
}

gd_storage gd_string(const char *text)
{
    gd_storage string = {{0}};
    gd.string_new_with_utf8_chars(&string, text);
    return string;
}

void gd_release(void *value, gd_type type)
{
    gd.variant_get_ptr_destructor(type)(value);
}

char *gd_text(const void *string)
{
    const GDExtensionInt length = gd.string_to_utf8_chars(string, NULL, 0);
    char *text = calloc((size_t)length + 1, 1);
    if (text) {
        gd.string_to_utf8_chars(string, text, length);
    }
    return text;
}

size_t gd_size(const void *array, gd_type type)
{
    int64_t size = 0;
    size_methods[type]((void *)array, NULL, &size, 0);
    return (size_t)size;
}

const void *gd_elements(const void *array, gd_type type)
{
    if (gd_size(array, type) == 0) {
        return NULL;
    }
    switch (type) {
    case GD_TYPE(PACKED_BYTE_ARRAY): return gd.packed_byte_array_operator_index_const(array, 0);
    case GD_TYPE(PACKED_INT32_ARRAY): return gd.packed_int32_array_operator_index_const(array, 0);
    case GD_TYPE(PACKED_INT64_ARRAY): return gd.packed_int64_array_operator_index_const(array, 0);
    case GD_TYPE(PACKED_FLOAT64_ARRAY):
        return gd.packed_float64_array_operator_index_const(array, 0);
    case GD_TYPE(PACKED_VECTOR2_ARRAY):
        return gd.packed_vector2_array_operator_index_const(array, 0);
    case GD_TYPE(PACKED_VECTOR3_ARRAY):
        return gd.packed_vector3_array_operator_index_const(array, 0);
    default: return NULL;
    }
}

void *gd_resize(void *array, gd_type type, size_t count)
{
    int64_t size = (int64_t)count, error = 0;
    resize_methods[type](array, (const void *[]){&size}, &error, 1);
    if (count == 0 || error != 0) {
        return NULL;
    }
    switch (type) {
    case GD_TYPE(ARRAY): return gd.array_operator_index(array, 0);
    case GD_TYPE(PACKED_BYTE_ARRAY): return gd.packed_byte_array_operator_index(array, 0);
    case GD_TYPE(PACKED_INT32_ARRAY): return gd.packed_int32_array_operator_index(array, 0);
    case GD_TYPE(PACKED_INT64_ARRAY): return gd.packed_int64_array_operator_index(array, 0);
    case GD_TYPE(PACKED_FLOAT32_ARRAY): return gd.packed_float32_array_operator_index(array, 0);
    case GD_TYPE(PACKED_VECTOR2_ARRAY): return gd.packed_vector2_array_operator_index(array, 0);
    case GD_TYPE(PACKED_VECTOR3_ARRAY): return gd.packed_vector3_array_operator_index(array, 0);
    default: return NULL;
    }
}

/* ---- Slots ---- */

void *gd_entry(void *dictionary, const char *key)
{
    gd_storage variant;
    gd_set_text(&variant, key);
    void *slot = gd.dictionary_operator_index(dictionary, &variant);
    gd.variant_destroy(&variant);
    return slot;
}

void *gd_append(void *array)
{
    const size_t count = gd_size(array, GD_TYPE(ARRAY));
    gd_resize(array, GD_TYPE(ARRAY), count + 1);
    return gd.array_operator_index(array, (GDExtensionInt)count);
}

void *gd_make(void *slot, gd_type type)
{
    GDExtensionCallError error;
    gd.variant_construct(type, slot, NULL, 0, &error);
    return gd.variant_get_ptr_internal_getter(type)(slot);
}

void gd_set(void *slot, gd_type type, const void *value)
{
    gd.get_variant_from_type_constructor(type)(slot, (void *)value);
}

void gd_set_int(void *slot, int64_t number)
{
    gd_set(slot, GD_TYPE(INT), &number);
}

void gd_set_float(void *slot, double number)
{
    gd_set(slot, GD_TYPE(FLOAT), &number);
}

void gd_set_bool(void *slot, bool truth)
{
    gd_set(slot, GD_TYPE(BOOL), &(GDExtensionBool){truth});
}

void gd_set_text(void *slot, const char *text)
{
    gd_storage string = gd_string(text);
    gd_set(slot, GD_TYPE(STRING), &string);
    gd_release(&string, GD_TYPE(STRING));
}

/* ---- Calls ---- */

void gd_call_method(const char *class_name, const char *method, int64_t hash, void *object,
                    const void *const *arguments, void *result)
{
    gd_storage names[2] = {gd_name(class_name), gd_name(method)};
    gd.object_method_bind_ptrcall(gd.classdb_get_method_bind(&names[0], &names[1], hash), object,
                                  arguments, result);
    gd_release(&names[0], GD_TYPE(STRING_NAME));
    gd_release(&names[1], GD_TYPE(STRING_NAME));
}

gd_storage gd_call(gd_storage *variant, const char *method, const gd_storage *argument)
{
    gd_storage name = gd_name(method), result = {{0}};
    GDExtensionCallError error;
    gd.variant_call(variant, &name, (const void *[]){argument}, argument != NULL, &result, &error);
    gd_release(&name, GD_TYPE(STRING_NAME));
    return result;
}
