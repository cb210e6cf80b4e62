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

static gd_storage get_singleton(const char *class_name)
{
    gd_storage name = gd_name(class_name), variant;
    void *singleton = gd.global_get_singleton(&name);
    gd_release(&name, GD_TYPE(STRING_NAME));
    gd_set(&variant, GD_TYPE(OBJECT), (const void *)&singleton);
    return variant;
}

/* Calls a static function of the script that starts the editor plugin. */
static void call_editor_script(const char *function, const gd_storage *argument)
{
    gd_storage loader = get_singleton("ResourceLoader"), path;
    gd_set_text(&path, "res://addons/kerf/editor/start.gd");
    gd_storage script = gd_call(&loader, "load", &path);
    gd_call(&script, function, argument);
    gd.variant_destroy(&script);
    gd.variant_destroy(&path);
}

/* A plugin that is a script must be enabled by hand, and one of an extension need not. So this one
 * does nothing but start the script, as its child. */
static void start_editor_script(void *object, int32_t notification)
{
    if (notification == NOTIFICATION_READY) {
        gd_storage self;
        gd_set(&self, GD_TYPE(OBJECT), (const void *)&object);
        call_editor_script("start_below", &self);
    }
}

/* An editor that has only just found the add-on is already running. It starts the plugin after it
 * has scanned the project, which is too late for the importer. */
static void add_importer_if_running(void)
{
    gd_storage engine = get_singleton("Engine");
    const gd_storage main_loop = gd_call(&engine, "get_main_loop", NULL);
    if (gd.variant_get_object_instance_id(&main_loop) != 0) {
        call_editor_script("add_importer_early", NULL);
    }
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
        add_importer_if_running();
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
