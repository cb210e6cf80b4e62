/* Hooks functions by patching each loaded object's global offset table (GOT).
 *
 * An ELF object calls another's function through a slot in that table, which the dynamic loader
 * fills. A relocation gives each slot's address and the function's name. So this file reads the
 * relocations, finds the slots of the hooked functions, and replaces what the loader put there
 * with a wrapper that calls it.
 *
 * Two cases need care. With RELRO the slot's page is read-only, and is made writable for the
 * store. With lazy binding the slot holds a stub of the procedure linkage table until the first
 * call, after which the loader overwrites it. The wrapper then patches the slot again. */
#include "preload.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as numbers */

#if UINTPTR_MAX > UINT32_MAX
#define SYMBOL_OF ELF64_R_SYM
#else
#define SYMBOL_OF ELF32_R_SYM
#endif

typedef struct address_range {
    uintptr_t start, end;
} address_range;

typedef struct loaded_object {
    const struct dl_phdr_info *info;
    const ElfW(Dyn) * dynamic;
    const ElfW(Sym) * symbols;
    const char *names;
    address_range all;
    address_range
        protected_pages; /* RELRO: the loader made them read-only when it had filled them */
    void *const *global_functions; /* by hook. NULL unless the program started with this object */
} loaded_object;

static address_range executable;

static bool holds(address_range range, const void *address)
{
    return (uintptr_t)address >= range.start && (uintptr_t)address < range.end;
}

bool is_in_executable(const void *address)
{
    return holds(executable, address);
}

/* ---- Reading an object ---- */

static address_range range_of(const struct dl_phdr_info *info, const ElfW(Phdr) * segment)
{
    uintptr_t start = info->dlpi_addr + segment->p_vaddr;
    return (address_range){start, start + segment->p_memsz};
}

static uintptr_t page_of(uintptr_t address)
{
    return address - address % (uintptr_t)getpagesize();
}

/* 0: there is no such entry. */
static uintptr_t dynamic_value(const loaded_object *object, int tag)
{
    const ElfW(Dyn) *entry = object->dynamic;
    while (entry && entry->d_tag != DT_NULL && entry->d_tag != tag) {
        entry++;
    }
    return entry && entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* The loader adds the object's base to these, except where the dynamic section is read-only. */
static const void *dynamic_address(const loaded_object *object, int tag)
{
    uintptr_t value = dynamic_value(object, tag), base = object->info->dlpi_addr;
    return (const void *)(value > 0 && value < base ? base + value : value);
}

static loaded_object read_object(const struct dl_phdr_info *info)
{
    loaded_object object = {info, .all = {UINTPTR_MAX, 0}};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        address_range range = range_of(info, &info->dlpi_phdr[i]);
        switch (info->dlpi_phdr[i].p_type) {
        case PT_DYNAMIC: object.dynamic = (const ElfW(Dyn) *)range.start; break;
        case PT_GNU_RELRO:
            object.protected_pages = (address_range){page_of(range.start), page_of(range.end)};
            break;
        case PT_LOAD:
            object.all.start = range.start < object.all.start ? range.start : object.all.start;
            object.all.end = range.end > object.all.end ? range.end : object.all.end;
            break;
        default: break;
        }
    }
    object.symbols = dynamic_address(&object, DT_SYMTAB);
    object.names = dynamic_address(&object, DT_STRTAB);
    return object;
}

/* Whether the slot is an aligned word in a writable segment. A relocation within code is not. */
static bool is_data(const loaded_object *object, void **slot)
{
    for (int i = 0; i < object->info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->info->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && holds(range_of(object->info, segment), slot)) {
            return (segment->p_flags & PF_W) != 0 && (uintptr_t)slot % sizeof *slot == 0;
        }
    }
    return false;
}

/* ---- Looking up an export ---- */

/* The GNU hash table has a header of four words, a Bloom filter, the buckets, and then a word for
 * each hashed symbol, whose lowest bit ends its bucket's chain. */
static void *find_export_of(const loaded_object *object, const char *name)
{
    const uint32_t *table = dynamic_address(object, DT_GNU_HASH);
    if (!table || table[0] == 0) {
        return NULL;
    }
    const uint32_t bucket_count = table[0], first_hashed = table[1];
    const uint32_t *buckets = (const uint32_t *)((const uintptr_t *)(table + 4) + table[2]);
    uint32_t hash = 5381;
    for (const char *at = name; *at; at++) {
        hash = 33 * hash + (unsigned char)*at;
    }
    for (uint32_t i = buckets[hash % bucket_count]; i > 0 && i >= first_hashed; i++) {
        const ElfW(Sym) *symbol = &object->symbols[i];
        if (symbol->st_shndx != SHN_UNDEF && strcmp(object->names + symbol->st_name, name) == 0) {
            return (void *)(object->info->dlpi_addr + symbol->st_value);
        }
        if (buckets[bucket_count + i - first_hashed] & 1) {
            break;
        }
    }
    return NULL;
}

typedef struct export_search {
    const void *neighbour;
    const char *name;
    void *found;
} export_search;

static int search_object(struct dl_phdr_info *info, size_t size, void *user)
{
    (void)size;
    export_search *search = user;
    const loaded_object object = read_object(info);
    const bool is_there = holds(object.all, search->neighbour);
    search->found = is_there ? find_export_of(&object, search->name) : NULL;
    return is_there;
}

void *find_export_beside(const void *neighbour, const char *name)
{
    export_search search = {neighbour, name, NULL};
    dl_iterate_phdr(search_object, &search);
    return search.found;
}

/* ---- Wrapping its imports ---- */

static void store(const loaded_object *object, void **slot, void *function)
{
    void *page = (void *)page_of((uintptr_t)slot);
    if (!holds(object->protected_pages, slot)) {
        __atomic_store_n(slot, function, __ATOMIC_RELEASE);
    } else if (mprotect(page, (size_t)getpagesize(), PROT_READ | PROT_WRITE) == 0) {
        __atomic_store_n(slot, function, __ATOMIC_RELEASE);
        (void)mprotect(page, (size_t)getpagesize(), PROT_READ);
    }
}

/* With lazy binding, a slot at first leads to a stub that calls the loader. On x86-64 the usual
 * stub is `push INDEX` after an optional `endbr64`, and can be called from anywhere. Other kinds
 * rely on a register that the code before them has set. */
static bool can_call_stub(const unsigned char *code)
{
#ifdef __x86_64__
    enum { PUSH_CONSTANT = 0x68 };
    static const unsigned char endbr64[] = {0xf3, 0x0f, 0x1e, 0xfa};
    return code[memcmp(code, endbr64, sizeof endbr64) == 0 ? sizeof endbr64 : 0] == PUSH_CONSTANT;
#else
    (void)code;
    return false;
#endif
}

static void *wrap_unbound(const loaded_object *object, int hook, void **slot, void *stub)
{
    if (can_call_stub(stub)) {
        return wrap_lazy(hook, stub, slot);
    }
    /* Only for an object that the program started with is it certain what the loader would find. */
    void *global = object->global_functions ? object->global_functions[hook] : NULL;
    return global ? wrap(hook, global) : stub;
}

static void wrap_import(const loaded_object *object, const ElfW(Rel) * relocation, bool may_be_lazy)
{
    const ElfW(Sym) *symbol = &object->symbols[SYMBOL_OF(relocation->r_info)];
    int hook = find_hook(object->names + symbol->st_name);
    void **slot = (void **)(object->info->dlpi_addr + relocation->r_offset);
    if (hook == NO_HOOK || !is_data(object, slot)) {
        return;
    }
    void *found = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    bool is_own_function = symbol->st_shndx != SHN_UNDEF &&
                           (uintptr_t)found == object->info->dlpi_addr + symbol->st_value;
    bool is_unbound = may_be_lazy && holds(object->all, found) && !is_own_function;
    void *wrapper = is_unbound ? wrap_unbound(object, hook, slot, found) : wrap(hook, found);
    if (wrapper != found) {
        store(object, slot, wrapper);
    }
}

/* Both forms of relocation, DT_REL and DT_RELA, begin with the same two fields. */
static void wrap_table(const loaded_object *object, int table_tag, int size_tag, uintptr_t form)
{
    const char *table = dynamic_address(object, table_tag);
    size_t step = form == DT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
    for (size_t at = 0, size = table ? dynamic_value(object, size_tag) : 0; at < size; at += step) {
        const ElfW(Rel) *relocation = (const ElfW(Rel) *)(table + at);
        if (SYMBOL_OF(relocation->r_info) != STN_UNDEF) {
            wrap_import(object, relocation, table_tag == DT_JMPREL);
        }
    }
}

/* Some linkers count the lazy relocations in the other table too, so those go first. */
static void wrap_object(const loaded_object *object)
{
    if (object->symbols && object->names) {
        wrap_table(object, DT_JMPREL, DT_PLTRELSZ, dynamic_value(object, DT_PLTREL));
        wrap_table(object, DT_RELA, DT_RELASZ, DT_RELA);
        wrap_table(object, DT_REL, DT_RELSZ, DT_REL);
    }
}

/* NOLINTEND(performance-no-int-to-ptr) */

/* ---- Finding the new objects ---- */

typedef struct object_list {
    unsigned long long loads, unloads; /* since the process started */
    size_t count, visited;
    void *const *global_functions;
} object_list;

/* The loader's list cannot change during dl_iterate_phdr, which also lets in only one thread at
 * a time. */
static _Atomic unsigned long long loads_wrapped;

static int count_object(struct dl_phdr_info *info, size_t size, void *data)
{
    object_list *list = data;
    (void)size;
    list->loads = info->dlpi_adds;
    list->unloads = info->dlpi_subs;
    list->count++;
    return list->loads == loads_wrapped;
}

/* New objects are at the end of the list. */
static int wrap_if_new(struct dl_phdr_info *info, size_t size, void *data)
{
    object_list *list = data;
    (void)size;
    if (info->dlpi_adds != list->loads || info->dlpi_subs != list->unloads) {
        return 1;
    }
    if (list->count - list->visited++ <= list->loads - loads_wrapped) {
        loaded_object object = read_object(info);
        object.global_functions = list->global_functions;
        wrap_object(&object);
    }
    if (list->visited == list->count) {
        loads_wrapped = list->loads;
    }
    return 0;
}

/* An object is in the list before the loader has filled its slots. But dladdr waits for any dlopen
 * that another thread has under way, so after it all the objects that were counted are ready. If
 * the list has changed meanwhile, this starts again. */
static void wrap_objects(void *const *global_functions)
{
    enum { MAX_TRIES = 16 };
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        object_list list = {.global_functions = tries == 0 ? global_functions : NULL};
        if (dl_iterate_phdr(count_object, &list)) {
            return;
        }
        Dl_info unused;
        (void)dladdr(&executable, &unused);
        dl_iterate_phdr(wrap_if_new, &list);
    }
}

void wrap_new_imports(void)
{
    wrap_objects(NULL);
}

/* The executable is the first object in the list. */
static int note_executable(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    executable = read_object(info).all;
    return 1;
}

void wrap_first_imports(void)
{
    void *global_functions[HOOK_COUNT];
    dl_iterate_phdr(note_executable, NULL);
    for (int hook = 0; hook < HOOK_COUNT; hook++) {
        void *found = find_symbol(RTLD_DEFAULT, hook_name(hook));
        global_functions[hook] = is_in_executable(found) ? NULL : found;
    }
    wrap_objects(global_functions);
}
