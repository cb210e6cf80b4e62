/* Where Godot starts the extension. */
#include "level_file.h"
#include "model.h"
#include "solid.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED
#endif

enum { NOTIFICATION_READY = 13 };

/* A plugin that is a script must be enabled by hand, and one of an extension need not. So this one
 * does nothing but start the script, as its child. */
static void start_editor_script(void *object, int32_t notification)
{
    if (notification != NOTIFICATION_READY) {
        return;
    }
    gd_storage name = gd_name("ResourceLoader"), loader, path, self;
    void *singleton = gd.global_get_singleton(&name);
    gd_release(&name, GD_TYPE(STRING_NAME));
    gd_set(&loader, GD_TYPE(OBJECT), (const void *)&singleton);
    gd_set(&self, GD_TYPE(OBJECT), (const void *)&object);
    gd_set_text(&path, "res://addons/kerf/editor/plugin.gd");
    gd_storage script = gd_call(&loader, "load", &path);
    gd_storage plugin = gd_call(&script, "new", NULL);
    gd_call(&self, "add_child", &plugin);
    gd.variant_destroy(&script);
    gd.variant_destroy(&path);
}

static const gd_class editor_hook_class = {"KerfEditorHook", "EditorPlugin",
                                           .notify = start_editor_script};

static const gd_class *const classes[] = {&model_class, &solid_class, &level_file_class};
enum { CLASS_COUNT = 3 };

static void tell_editor(void (*call)(const void *class_name))
{
    gd_storage name = gd_name(editor_hook_class.name);
    call(&name);
    gd_release(&name, GD_TYPE(STRING_NAME));
}

static void initialise(void *user, GDExtensionInitializationLevel level)
{
    (void)user;
    for (int i = 0; level == GDEXTENSION_INITIALIZATION_SCENE && i < CLASS_COUNT; i++) {
        gd_register_class(classes[i]);
    }
    if (level == GDEXTENSION_INITIALIZATION_EDITOR) {
        gd_register_class(&editor_hook_class);
        tell_editor(gd.editor_add_plugin);
    }
}

static void deinitialise(void *user, GDExtensionInitializationLevel level)
{
    (void)user;
    if (level == GDEXTENSION_INITIALIZATION_EDITOR) {
        tell_editor(gd.editor_remove_plugin);
        gd_unregister_class(&editor_hook_class);
    }
    for (int i = CLASS_COUNT; level == GDEXTENSION_INITIALIZATION_SCENE && i-- > 0;) {
        gd_unregister_class(classes[i]);
    }
}

EXPORTED GDExtensionBool kerf_godot_start(GDExtensionInterfaceGetProcAddress find,
                                          GDExtensionClassLibraryPtr library,
                                          GDExtensionInitialization *initialisation)
{
    *initialisation = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL,
                                                  initialise, deinitialise};
    return gd_load_interface(find, library);
}
