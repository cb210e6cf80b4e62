/* Makes C structs and functions into Godot's classes and methods. */
#ifndef KERF_GODOT_CLASSES_H
#define KERF_GODOT_CLASSES_H

#include "engine.h"

/* Each argument points to a value of its declared type. For one of these classes, that is its
 * struct, or NULL. `result` is a value of its declared type, and starts empty. Only one method runs
 * at a time, whatever the threads. */
typedef const void *const *gd_arguments;
typedef void gd_function(void *self, gd_arguments arguments, void *result);

/* Types have their names in GDScript. */
typedef struct gd_method {
    const char *result, *name;
    const char *parameters; /* "int id, Vector3 point" */
    gd_function *function;
} gd_method;

/* Its struct starts all zero. */
typedef struct gd_class {
    const char *name, *parent;
    size_t bytes;
    const gd_method *methods;    /* ends with one that has no name */
    void (*release)(void *self); /* may be NULL, as may the next */
    void (*notify)(void *object, int32_t notification);
} gd_class;

void gd_register_class(const gd_class *class);
void gd_unregister_class(const gd_class *class);

/* The struct of the object that a Variant holds. NULL unless it is of that class. */
void *gd_struct_in(const void *variant, const gd_class *class);

static inline int64_t gd_int(const void *value)
{
    return *(const int64_t *)value;
}

static inline double gd_float(const void *value)
{
    return *(const double *)value;
}

static inline bool gd_bool(const void *value)
{
    return *(const GDExtensionBool *)value;
}

/* For a method whose result is a String. */
void gd_return_text(void *result, const char *text);

#endif
