/* Godot calls a method with pointers to values where a script's types are known, and with Variants
 * otherwise. The second way checks and converts its arguments, and then goes the first. */
#include "classes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
static SRWLOCK lock = SRWLOCK_INIT;
#define LOCK() AcquireSRWLockExclusive(&lock)
#define UNLOCK() ReleaseSRWLockExclusive(&lock)
#else
#include <pthread.h>
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
#define LOCK() pthread_mutex_lock(&lock)
#define UNLOCK() pthread_mutex_unlock(&lock)
#endif

#define NOTIFICATION_HASH INT64_C(4023243586)

enum { MOST_PARAMETERS = 12, MOST_METHODS = 64, WORD_SIZE = 32, USAGE_DEFAULT = 6 };

typedef struct instance {
    const gd_class *class;
    void *object;
    max_align_t self[];
} instance;

typedef struct parameter {
    gd_type type;
    char type_name[WORD_SIZE], name[WORD_SIZE];
} parameter;

typedef struct bound_method {
    gd_function *function;
    parameter result, parameters[MOST_PARAMETERS];
    uint32_t count;
} bound_method;

static bound_method bound_methods[MOST_METHODS];
static uint32_t bound_count;

/* ---- Calls ---- */

/* NULL unless the object is of that class. */
static void *struct_of(const void *value, const char *class_name)
{
    void *object = value ? *(void *const *)value : NULL;
    instance *own = object ? gd.object_get_instance_binding(object, gd.library, NULL) : NULL;
    return own && strcmp(own->class->name, class_name) == 0 ? own->self : NULL;
}

/* It goes by the id, since the object may have been freed. */
static void *object_in(const void *variant)
{
    return gd.object_get_instance_from_id(gd.variant_get_object_instance_id(variant));
}

void *gd_struct_in(const void *variant, const gd_class *class)
{
    void *object = object_in(variant);
    return struct_of((const void *)&object, class->name);
}

static void call_with_values(void *user, void *own, const void *const *values, void *result)
{
    const bound_method *method = user;
    const void *arguments[MOST_PARAMETERS];
    for (uint32_t i = 0; i < method->count; i++) {
        const parameter *it = &method->parameters[i];
        arguments[i] =
            it->type == GD_TYPE(OBJECT) ? struct_of(values[i], it->type_name) : values[i];
    }
    const gd_type type = method->result.type;
    if (type == GD_TYPE(STRING) || type >= GD_TYPE(DICTIONARY)) { /* it may be an earlier result */
        gd_release(result, type);
        gd.variant_get_ptr_constructor(type, 0)(result, NULL);
    }
    LOCK();
    method->function(((instance *)own)->self, arguments, result);
    UNLOCK();
}

static bool check_arguments(const bound_method *method, const void *const *variants,
                            GDExtensionInt count, GDExtensionCallError *error)
{
    if (count != method->count) {
        *error = (GDExtensionCallError){count < method->count
                                            ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                            : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS,
                                        .expected = (int32_t)method->count};
        return false;
    }
    for (int32_t i = 0; i < count; i++) {
        const gd_type type = method->parameters[i].type;
        if (!gd.variant_can_convert_strict(gd.variant_get_type(variants[i]), type)) {
            *error =
                (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i, (int32_t)type};
            return false;
        }
    }
    return true;
}

static void call_with_variants(void *user, void *own, const void *const *variants,
                               GDExtensionInt count, void *result, GDExtensionCallError *error)
{
    const bound_method *method = user;
    if (!check_arguments(method, variants, count, error)) {
        return;
    }
    gd_storage converted[MOST_PARAMETERS] = {{{0}}};
    void *objects[MOST_PARAMETERS] = {NULL};
    const void *values[MOST_PARAMETERS];
    for (uint32_t i = 0; i < method->count; i++) {
        const gd_type type = method->parameters[i].type;
        if (type == GD_TYPE(OBJECT)) {
            objects[i] = object_in(variants[i]);
            values[i] = (const void *)&objects[i];
        } else {
            gd.variant_construct(type, &converted[i], &variants[i], 1, error);
            values[i] = gd.variant_get_ptr_internal_getter(type)(&converted[i]);
        }
        if (error->error != GDEXTENSION_CALL_OK) {
            break;
        }
    }
    if (error->error == GDEXTENSION_CALL_OK) {
        const gd_type type = method->result.type;
        call_with_values(user, own, values, type == GD_TYPE(NIL) ? NULL : gd_make(result, type));
    }
    for (uint32_t i = 0; i < method->count; i++) {
        gd.variant_destroy(&converted[i]);
    }
}

void gd_return_text(void *result, const char *text)
{
    gd_release(result, GD_TYPE(STRING));
    gd.string_new_with_utf8_chars(result, text);
}

/* ---- Methods ---- */

static gd_type type_named(const char *name)
{
    static const struct {
        const char *name;
        gd_type type;
    } types[] = {{"void", GD_TYPE(NIL)},
                 {"bool", GD_TYPE(BOOL)},
                 {"int", GD_TYPE(INT)},
                 {"float", GD_TYPE(FLOAT)},
                 {"String", GD_TYPE(STRING)},
                 {"Vector3", GD_TYPE(VECTOR3)},
                 {"Transform3D", GD_TYPE(TRANSFORM3D)},
                 {"Dictionary", GD_TYPE(DICTIONARY)},
                 {"Array", GD_TYPE(ARRAY)},
                 {"PackedByteArray", GD_TYPE(PACKED_BYTE_ARRAY)},
                 {"PackedInt32Array", GD_TYPE(PACKED_INT32_ARRAY)},
                 {"PackedInt64Array", GD_TYPE(PACKED_INT64_ARRAY)},
                 {"PackedFloat64Array", GD_TYPE(PACKED_FLOAT64_ARRAY)},
                 {"PackedStringArray", GD_TYPE(PACKED_STRING_ARRAY)},
                 {"PackedVector2Array", GD_TYPE(PACKED_VECTOR2_ARRAY)},
                 {"PackedVector3Array", GD_TYPE(PACKED_VECTOR3_ARRAY)}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (strcmp(types[i].name, name) == 0) {
            return types[i].type;
        }
    }
    return GD_TYPE(OBJECT);
}

static bound_method *bind_method(const gd_method *method)
{
    if (bound_count == MOST_METHODS) {
        abort();
    }
    bound_method *bound = &bound_methods[bound_count++];
    *bound = (bound_method){method->function, .result.type = type_named(method->result)};
    int length = 0;
    for (const char *rest = method->parameters; *rest; rest += length + (rest[length] == ',')) {
        parameter *it = &bound->parameters[bound->count++];
        if (sscanf(rest, " %31s %31[^,]%n", it->type_name, it->name, &length) != 2) {
            abort();
        }
        it->type = type_named(it->type_name);
    }
    return bound;
}

static void register_method(const gd_storage *class_name, const gd_method *method)
{
    bound_method *bound = bind_method(method);
    gd_storage name = gd_name(method->name), hint = gd_string(""), names[MOST_PARAMETERS + 1][2];
    GDExtensionPropertyInfo infos[MOST_PARAMETERS + 1];
    GDExtensionClassMethodArgumentMetadata metadata[MOST_PARAMETERS] = {0};
    for (uint32_t i = 0; i <= bound->count; i++) {
        const parameter *it = i < bound->count ? &bound->parameters[i] : &bound->result;
        names[i][0] = gd_name(it->name);
        names[i][1] = gd_name(it->type == GD_TYPE(OBJECT) ? it->type_name : "");
        infos[i] = (GDExtensionPropertyInfo){it->type, &names[i][0], &names[i][1],
                                             0,        &hint,        USAGE_DEFAULT};
    }
    const GDExtensionClassMethodInfo info = {&name,
                                             bound,
                                             call_with_variants,
                                             call_with_values,
                                             GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                             .has_return_value = bound->result.type != GD_TYPE(NIL),
                                             .return_value_info = &infos[bound->count],
                                             .argument_count = bound->count,
                                             .arguments_info = infos,
                                             .arguments_metadata = metadata};
    gd.classdb_register_extension_class_method(gd.library, class_name, &info);
    for (uint32_t i = 0; i <= bound->count; i++) {
        gd_release(&names[i][0], GD_TYPE(STRING_NAME));
        gd_release(&names[i][1], GD_TYPE(STRING_NAME));
    }
    gd_release(&name, GD_TYPE(STRING_NAME));
    gd_release(&hint, GD_TYPE(STRING));
}

/* ---- Classes ---- */

static void *create_instance(void *user, GDExtensionBool notifies)
{
    static const GDExtensionInstanceBindingCallbacks no_callbacks = {0};
    const gd_class *class = user;
    instance *own = calloc(1, sizeof *own + class->bytes);
    if (!own) {
        return NULL;
    }
    gd_storage name = gd_name(class->name), parent = gd_name(class->parent);
    own->class = class;
    own->object = gd.classdb_construct_object2(&parent);
    gd.object_set_instance(own->object, &name, own);
    gd.object_set_instance_binding(own->object, gd.library, own, &no_callbacks);
    gd_release(&name, GD_TYPE(STRING_NAME));
    gd_release(&parent, GD_TYPE(STRING_NAME));
    if (notifies) {
        const int64_t postinitialize = 0;
        const GDExtensionBool is_reversed = false;
        gd_call_method("Object", "notification", NOTIFICATION_HASH, own->object,
                       (const void *[]){&postinitialize, &is_reversed}, NULL);
    }
    return own->object;
}

static void free_instance(void *user, void *own)
{
    const gd_class *class = user;
    if (class->release) {
        LOCK();
        class->release(((instance *)own)->self);
        UNLOCK();
    }
    free(own);
}

static void notify_instance(void *user, int32_t notification, GDExtensionBool is_reversed)
{
    const instance *own = user;
    (void)is_reversed;
    own->class->notify(own->object, notification);
}

void gd_register_class(const gd_class *class)
{
    gd_storage name = gd_name(class->name), parent = gd_name(class->parent);
    const GDExtensionClassCreationInfo4 info = {.is_exposed = class->methods != NULL,
                                                .notification_func =
                                                    class->notify ? notify_instance : NULL,
                                                .create_instance_func = create_instance,
                                                .free_instance_func = free_instance,
                                                .class_userdata = (void *)class};
    gd.classdb_register_extension_class4(gd.library, &name, &parent, &info);
    for (const gd_method *method = class->methods; method && method->name; method++) {
        register_method(&name, method);
    }
    gd_release(&name, GD_TYPE(STRING_NAME));
    gd_release(&parent, GD_TYPE(STRING_NAME));
}

void gd_unregister_class(const gd_class *class)
{
    gd_storage name = gd_name(class->name);
    gd.classdb_unregister_extension_class(gd.library, &name);
    gd_release(&name, GD_TYPE(STRING_NAME));
}
