/* Reads an edit stream, and times each edit. */
#include "level/worlds/timed_edit.h"

#include "base/float_mode.h"
#include "level/document/index.h"
#include "level/editing/new_brush.h"
#include "level/scene/brush.h"
#include "level/state.h"
#include "level/worlds/direct_edits.h"

#include <string.h>

static const char *const edit_keys[] = {"insert", "replace", "move",   "remove", "at",
                                        "with",   "to",      "parent", "entity", NULL};
enum { INSERT, REPLACE, MOVE, REMOVE, AT, WITH, TO, PARENT, ENTITY, KEY_COUNT, VERB_COUNT = AT };

/* For each verb, the keys that it must have and those that it may. Any may have "entity". */
static const uint32_t required_keys[VERB_COUNT] = {0, 1 << WITH, 1 << TO, 0};
static const uint32_t optional_keys[VERB_COUNT] = {1 << AT | 1 << PARENT, 0, 1 << PARENT, 0};

static bool find_verb(kerf_context *context, const kerf_json *const *members, uint32_t line,
                      uint32_t *verb)
{
    *verb = 0;
    while (*verb < VERB_COUNT && !members[*verb]) {
        ++*verb;
    }
    if (*verb == VERB_COUNT) {
        return KERF_BAD(context, line, "an edit needs one of: insert, replace, move, remove");
    }
    for (uint32_t key = *verb + 1; key < ENTITY; key++) {
        bool required = required_keys[*verb] >> key & 1, optional = optional_keys[*verb] >> key & 1;
        if (!optional && required != (members[key] != NULL)) {
            return KERF_BAD(context, line, "\"%s\" %s \"%s\"", edit_keys[*verb],
                            required ? "needs" : "does not go with", edit_keys[key]);
        }
    }
    return true;
}

typedef struct replayer {
    kerf_level *level;
    kerf_edit_timer timer;
    /* The entity that answers to each name, made when an edit first names one. The entry of a
     * name that two answer to is NULL. */
    kerf_lookup entities;
} replayer;

static const char *const name_keys[] = {"targetname", "name", "classname"};

static bool index_entities(kerf_context *context, replayer *r)
{
    KERF_EACH_ENTITY(entity, &r->level->document)
    {
        for (size_t i = 0; i < KERF_COUNT_OF(name_keys); i++) {
            const kerf_key *key = kerf_entity_find_key(entity, name_keys[i]);
            if (!key) {
                continue;
            }
            bool added;
            kerf_lookup_entry *entry = kerf_lookup_add(context->allocator, &r->entities, key->value,
                                                       strlen(key->value), &added);
            if (!entry) {
                return kerf_allocated(context, false);
            }
            entry->pointer = added || entry->pointer == entity ? entity : NULL;
        }
    }
    return true;
}

static bool answers_to(const kerf_entity *entity, const char *name)
{
    bool answers = false;
    for (size_t i = 0; i < KERF_COUNT_OF(name_keys); i++) {
        const kerf_key *key = kerf_entity_find_key(entity, name_keys[i]);
        answers |= key && strcmp(key->value, name) == 0;
    }
    return answers;
}

/* `name` is an entity's index or its name. If it is NULL, the edit is of the static world. */
static bool find_entity(kerf_context *context, replayer *r, const kerf_json *name,
                        kerf_entity **found)
{
    const kerf_document *document = &r->level->document;
    if (!name || name->kind != KERF_JSON_STRING) {
        uint32_t index = 0, last = kerf_sequence_count(&document->entities) - 1;
        bool ok = !name || kerf_json_whole(context, name, 0, last, &index);
        *found = kerf_document_entity(document, index);
        return ok;
    }
    if (r->entities.count == 0 && !index_entities(context, r)) {
        return false;
    }
    const kerf_lookup_entry *entry =
        kerf_lookup_find(&r->entities, name->string, strlen(name->string));
    *found = entry ? entry->pointer : NULL;
    if (*found) {
        return true;
    }
    /* It is a mistake, and only the message needs this search. */
    KERF_EACH_ENTITY(entity, document)
    {
        if (!answers_to(entity, name->string)) {
            continue;
        }
        if (*found) {
            return KERF_BAD(context, name->line,
                            "entities %u and %u are both called \"%.64s\": give the index of one",
                            kerf_link_index(&(*found)->root.link),
                            kerf_link_index(&entity->root.link), name->string);
        }
        *found = entity;
    }
    return *found ||
           KERF_BAD(context, name->line,
                    "no entity has the targetname, name or classname \"%.64s\"", name->string);
}

/* An id finds a brush in any entity, and an index counts in the top level of `root`. */
static kerf_item *find_item(kerf_context *context, const kerf_document *document,
                            const kerf_item *root, const kerf_json *name)
{
    if (name->kind == KERF_JSON_STRING) {
        kerf_item *item = kerf_document_find_id(document, name->string);
        if (!item) {
            kerf_context_fail(context, KERF_BAD_FILE, name->line, "no brush has the id \"%.64s\"",
                              name->string);
        }
        return item;
    }
    uint32_t index, count = kerf_sequence_count(&root->children);
    if (count == 0) {
        kerf_context_fail(context, KERF_BAD_FILE, name->line, "the %s has no brush to name",
                          root == &kerf_document_world(document)->root ? "level" : "entity");
        return NULL;
    }
    return kerf_json_whole(context, name, 0, count - 1, &index) ? kerf_item_at(root, index) : NULL;
}

static bool read_place(kerf_context *context, const kerf_document *document, kerf_item *root,
                       const kerf_json *const *members, kerf_edit *edit)
{
    const kerf_json *parent = members[PARENT], *index = members[AT] ? members[AT] : members[TO];
    edit->parent = parent ? find_item(context, document, root, parent) : root;
    if (!edit->parent) {
        return false;
    }
    if (parent && edit->parent->desc.shape != KERF_GROUP) {
        return KERF_BAD(context, parent->line, "\"parent\" names a brush, not a group");
    }
    for (const kerf_item *outer = edit->parent; parent && outer; outer = outer->parent) {
        if (outer == edit->old) {
            return KERF_BAD(context, parent->line, "a group cannot move into itself");
        }
    }
    bool stays = edit->old && edit->old->parent == edit->parent;
    edit->index = kerf_sequence_count(&edit->parent->children) - stays;
    return !index || kerf_json_whole(context, index, 0, edit->index, &edit->index);
}

static bool read_edit(kerf_context *context, replayer *r, const kerf_json *object, kerf_edit *edit)
{
    kerf_level *level = r->level;
    const kerf_json *members[KEY_COUNT];
    uint32_t verb;
    kerf_entity *entity;
    if (!kerf_json_members(context, object, "an edit", edit_keys, members) ||
        !find_verb(context, members, object->line, &verb) ||
        !find_entity(context, r, members[ENTITY], &entity) ||
        !kerf_check_entity_is_editable(context, &level->document, entity, object->line)) {
        return false;
    }
    edit->old =
        verb == INSERT ? NULL : find_item(context, &level->document, &entity->root, members[verb]);
    if (verb != INSERT && !edit->old) {
        return false;
    }
    if (verb == REPLACE) {
        edit->parent = edit->old->parent;
        edit->index = kerf_link_index(&edit->old->link);
    } else if (verb != REMOVE &&
               !read_place(context, &level->document, &entity->root, members, edit)) {
        return false;
    }
    if (members[ENTITY] && kerf_entity_of(verb == REMOVE ? edit->old : edit->parent) != entity) {
        return KERF_BAD(context, object->line, "that id is of a brush in another entity");
    }
    if (verb == MOVE || verb == REMOVE) {
        return true;
    }
    const kerf_json *brush = members[verb == INSERT ? INSERT : WITH];
    const kerf_scene_scope scope = {&level->document, &level->materials, context->file};
    kerf_item *given = kerf_scene_file_read_brush(context, &scope, brush, edit->parent,
                                                  edit->old ? edit->old->id : NULL);
    const kerf_new_brush_site site = {&level->document,
                                      &level->materials,
                                      level->units_per_metre,
                                      edit->parent,
                                      entity,
                                      kerf_json_member(brush, "contents")};
    edit->fresh = given ? kerf_fit_new_brush(context, given, &site) : NULL;
    return edit->fresh;
}

static bool replay_line(kerf_context *context, replayer *r, const char *text, size_t size,
                        uint32_t line)
{
    kerf_level *level = r->level;
    kerf_json_tree tree = {0};
    kerf_edit edit = {0};
    bool ok = kerf_allocated(context, KERF_RESERVE(context->allocator, &level->edit_ns,
                                                   level->edit_ns.count + 1)) &&
              kerf_json_parse(context, text, size, line, &tree) &&
              read_edit(context, r, tree.root, &edit);
    kerf_json_release(context->allocator, &tree);
    if (ok && kerf_edit_and_update(context, &level->document, edit, &r->timer)) {
        level->edit_ns.items[level->edit_ns.count++] = r->timer.last_edit_ns;
        return true;
    }
    /* A moved brush knows only its line in the level. */
    kerf_context_blame_line(context, line);
    return false;
}

static kerf_status replay(kerf_level *level, const kerf_file *file,
                          const kerf_replay_options *options, kerf_replay_report *report,
                          kerf_message *error)
{
    replayer r = {level, .timer.budget = options ? options->budget : (kerf_update_budget){0}};
    kerf_context context = kerf_context_begin(&level->options, level->path, error);
    kerf_bytes text = {0};
    uint64_t prepared_ns = level->models.prepare_ns;
    level->edit_ns.count = 0;
    if (!kerf_check_worlds_unedited(&context, &level->document, "edited by a stream")) {
        return context.status;
    }
    kerf_note_worlds(&level->document); /* so that no edit's time includes that check */
    context.file = file->path ? file->path : "standard input";
    bool ok = kerf_read_file_text(&context, file, &text);
    for (uint32_t at = 0, line = 1; ok && at < text.count; line++) {
        char *start = text.items + at;
        size_t size = strcspn(start, "\n");
        ok = strspn(start, " \t") == size || replay_line(&context, &r, start, size, line);
        kerf_context_progress(&context, "editing", at, text.count);
        at += (uint32_t)size + 1;
    }
    KERF_RELEASE(context.allocator, &text);
    kerf_lookup_release(context.allocator, &r.entities);
    if (report) {
        *report = (kerf_replay_report){level->edit_ns.items, level->edit_ns.count,
                                       level->models.prepare_ns - prepared_ns + r.timer.prepare_ns,
                                       r.timer.call_max_ns, r.timer.unfinished_updates};
    }
    return context.status;
}

kerf_status kerf_level_replay(kerf_level *level, const char *path, kerf_replay_report *report,
                              kerf_message *error)
{
    const kerf_file file = {.path = path};
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, replay(level, &file, NULL, report, error));
}

kerf_status kerf_level_replay_from(kerf_level *level, const kerf_file *file,
                                   kerf_replay_report *report, kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    if (!kerf_begin_file(&context, file)) {
        return context.status;
    }
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, replay(level, file, NULL, report, error));
}

kerf_status kerf_level_replay_with(kerf_level *level, const kerf_file *file,
                                   const kerf_replay_options *options, kerf_replay_report *report,
                                   kerf_message *error)
{
    const kerf_file standard_input = {0};
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    if (file && !kerf_begin_file(&context, file)) {
        return context.status;
    }
    file = file ? file : &standard_input;
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, replay(level, file, options, report, error));
}
