/* Godot's extension interface, and the values that cross it.
 *
 * A *value* is a pointer to one of Godot's own types, such as a String or a packed array. A *slot*
 * is a Variant that still holds nothing, such as a new entry of a Dictionary. */
#ifndef KERF_GODOT_ENGINE_H
#define KERF_GODOT_ENGINE_H

#include <gdextension_interface.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GD_TYPE(name) GDEXTENSION_VARIANT_TYPE_##name
typedef GDExtensionVariantType gd_type;

/* Room for a Variant, or for any value that is smaller, in a single-precision build of Godot. */
typedef struct gd_storage {
    uint64_t words[3];
} gd_storage;

/* clang-format off */
#define GD_FUNCTIONS(F) \
    F(ArrayOperatorIndex, array_operator_index) \
    F(ClassdbConstructObject2, classdb_construct_object2) \
    F(ClassdbGetMethodBind, classdb_get_method_bind) \
    F(ClassdbRegisterExtensionClass4, classdb_register_extension_class4) \
    F(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method) \
    F(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class) \
    F(DictionaryOperatorIndex, dictionary_operator_index) \
    F(EditorAddPlugin, editor_add_plugin) \
    F(EditorRemovePlugin, editor_remove_plugin) \
    F(GetVariantFromTypeConstructor, get_variant_from_type_constructor) \
    F(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter) \
    F(GlobalGetSingleton, global_get_singleton) \
    F(ObjectGetInstanceBinding, object_get_instance_binding) \
    F(ObjectMethodBindPtrcall, object_method_bind_ptrcall) \
    F(ObjectSetInstance, object_set_instance) \
    F(ObjectSetInstanceBinding, object_set_instance_binding) \
    F(PackedByteArrayOperatorIndex, packed_byte_array_operator_index) \
    F(PackedByteArrayOperatorIndexConst, packed_byte_array_operator_index_const) \
    F(PackedFloat32ArrayOperatorIndex, packed_float32_array_operator_index) \
    F(PackedFloat64ArrayOperatorIndexConst, packed_float64_array_operator_index_const) \
    F(PackedInt32ArrayOperatorIndex, packed_int32_array_operator_index) \
    F(PackedInt32ArrayOperatorIndexConst, packed_int32_array_operator_index_const) \
    F(PackedInt64ArrayOperatorIndex, packed_int64_array_operator_index) \
    F(PackedInt64ArrayOperatorIndexConst, packed_int64_array_operator_index_const) \
    F(PackedStringArrayOperatorIndexConst, packed_string_array_operator_index_const) \
    F(PackedVector2ArrayOperatorIndex, packed_vector2_array_operator_index) \
    F(PackedVector2ArrayOperatorIndexConst, packed_vector2_array_operator_index_const) \
    F(PackedVector3ArrayOperatorIndex, packed_vector3_array_operator_index) \
    F(PackedVector3ArrayOperatorIndexConst, packed_vector3_array_operator_index_const) \
    F(StringNameNewWithLatin1Chars, string_name_new_with_latin1_chars) \
    F(StringNewWithUtf8Chars, string_new_with_utf8_chars) \
    F(StringToUtf8Chars, string_to_utf8_chars) \
    F(VariantCall, variant_call) \
    F(VariantCanConvertStrict, variant_can_convert_strict) \
    F(VariantConstruct, variant_construct) \
    F(VariantDestroy, variant_destroy) \
    F(VariantGetObjectInstanceId, variant_get_object_instance_id) \
    F(ObjectGetInstanceFromId, object_get_instance_from_id) \
    F(VariantGetPtrBuiltinMethod, variant_get_ptr_builtin_method) \
    F(VariantGetPtrConstructor, variant_get_ptr_constructor) \
    F(VariantGetPtrDestructor, variant_get_ptr_destructor) \
    F(VariantGetType, variant_get_type)
/* clang-format on */

typedef struct gd_interface {
#define GD_FIELD(type, name) GDExtensionInterface##type name;
    GD_FUNCTIONS(GD_FIELD)
    GDExtensionClassLibraryPtr library;
} gd_interface;

extern gd_interface gd;

/* False if this Godot lacks a function. */
bool gd_load_interface(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);

/* ---- Values ---- */

/* Release both with gd_release. */
gd_storage gd_name(const char *text);
gd_storage gd_string(const char *text);
void gd_release(void *value, gd_type type);

/* A String as UTF-8, for `free`. NULL: out of memory. */
char *gd_text(const void *string);

/* These take an Array or a packed array. The last two give its first element, or NULL if it has
 * none. gd_resize also gives NULL if memory runs out. */
size_t gd_size(const void *array, gd_type type);
const void *gd_elements(const void *array, gd_type type);
void *gd_resize(void *array, gd_type type, size_t count);

/* ---- Slots ---- */

void *gd_entry(void *dictionary, const char *key);
void *gd_append(void *array);

/* Makes it hold an empty value of that type, and returns the value. */
void *gd_make(void *slot, gd_type type);

void gd_set(void *slot, gd_type type, const void *value);
void gd_set_int(void *slot, int64_t number);
void gd_set_float(void *slot, double number);
void gd_set_bool(void *slot, bool truth);
void gd_set_text(void *slot, const char *text);

static inline void *gd_make_array(void *slot, gd_type type, size_t count)
{
    return gd_resize(gd_make(slot, type), type, count);
}

/* ---- Calls ---- */

/* A method of one of Godot's classes. The hash is that of extension_api.json, and stays the same in
 * later versions. `object` is NULL for a static method. */
void gd_call_method(const char *class_name, const char *method, int64_t hash, void *object,
                    const void *const *arguments, void *result);

/* Calls by name on a Variant, with one argument or NULL. Destroy the Variant that it returns. */
gd_storage gd_call(gd_storage *variant, const char *method, const gd_storage *argument);

#endif
