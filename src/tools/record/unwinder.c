/* libdw unwinds by the call frame information in each file's .eh_frame, which compilers write
 * whether or not there are frame pointers. It sees only the sample's copy of the stack, so the
 * process need not be stopped, or even be alive. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memfd_create */

#include "tools/record/unwinder.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

/* ---- What libdw asks of a process ---- */

static pid_t list_no_thread(Dwfl *dwfl, void *unwinder, void **thread)
{
    (void)dwfl, (void)unwinder, (void)thread;
    return 0;
}

static bool find_thread(Dwfl *dwfl, pid_t id, void *unwinder, void **thread)
{
    (void)dwfl, (void)id;
    *thread = unwinder;
    return true;
}

static bool read_stack(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *unwinder)
{
    (void)dwfl;
    const kerf_perf_record *sample = ((const kerf_unwinder *)unwinder)->sample;
    const uint64_t offset = address - sample->registers[KERF_STACK_POINTER];
    if (offset >= sample->size || sample->size - offset < sizeof *word) {
        return false;
    }
    memcpy(word, sample->stack + offset, sizeof *word);
    return true;
}

static bool give_registers(Dwfl_Thread *thread, void *unwinder)
{
    const kerf_perf_record *sample = ((const kerf_unwinder *)unwinder)->sample;
    return dwfl_thread_state_registers(thread, 0, KERF_REGISTER_COUNT, sample->registers);
}

static const Dwfl_Thread_Callbacks thread_callbacks = {.next_thread = list_no_thread,
                                                       .get_thread = find_thread,
                                                       .memory_read = read_stack,
                                                       .set_initial_registers = give_registers};

/* This one looks only in /usr/lib/debug. libdw's standard one may also ask a server. */
static const Dwfl_Callbacks file_callbacks = {.find_debuginfo = dwfl_build_id_find_debuginfo};

/* ---- Files ---- */

/* The kernel gives the recorder the same one as the program. Its section headers come last. */
static int open_vdso(void)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how its address is given */
    const ElfW(Ehdr) *image = (const void *)getauxval(AT_SYSINFO_EHDR);
    const int file = image ? memfd_create("vdso", MFD_CLOEXEC) : -1;
    if (file >= 0 &&
        write(file, image, image->e_shoff + (size_t)image->e_shnum * image->e_shentsize) < 0) {
        close(file);
        return -1;
    }
    return file;
}

/* How far the file's addresses were moved when it was loaded. False: the mapping is no segment. */
static bool find_bias(int file, const kerf_code_mapping *mapping, uint64_t *bias)
{
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    const uint64_t page_mask = ~((uint64_t)sysconf(_SC_PAGESIZE) - 1);
    bool is_found = false;
    GElf_Phdr segment;
    for (int i = 0; !is_found && gelf_getphdr(elf, i, &segment); i++) {
        is_found = segment.p_type == PT_LOAD && (segment.p_flags & PF_X) &&
                   mapping->offset >= (segment.p_offset & page_mask) &&
                   mapping->offset < segment.p_offset + segment.p_filesz;
        *bias = mapping->start - (segment.p_vaddr - segment.p_offset + mapping->offset);
    }
    elf_end(elf);
    return is_found;
}

static Dwfl_Module *add_module(Dwfl *dwfl, const kerf_code_mapping *mapping)
{
    const int file = strcmp(mapping->path, "[vdso]") == 0 ? open_vdso()
                     : *mapping->path == '/'
                         ? open(mapping->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
                         : -1;
    if (file < 0) {
        return NULL;
    }
    uint64_t bias = 0;
    dwfl_report_begin_add(dwfl);
    Dwfl_Module *module =
        find_bias(file, mapping, &bias)
            ? dwfl_report_elf(dwfl, mapping->path, mapping->path, file, bias, true)
            : NULL;
    dwfl_report_end(dwfl, NULL, NULL);
    if (!module) {
        close(file);
    }
    return module;
}

/* One file may have several mappings, which then share a module. */
static Dwfl_Module *module_of(Dwfl *dwfl, const kerf_code_mapping *mapping)
{
    Dwfl_Module *module = dwfl_addrmodule(dwfl, mapping->start);
    Dwarf_Addr end = 0;
    const char *path = dwfl_module_info(module, NULL, NULL, &end, NULL, NULL, NULL, NULL);
    return path && mapping->start < end && strcmp(path, mapping->path) == 0
               ? module
               : add_module(dwfl, mapping);
}

static void load(kerf_unwinder *unwinder, kerf_code_mapping *mapping)
{
    mapping->is_loaded = true;
    unwinder->dwfl = unwinder->dwfl ? unwinder->dwfl : dwfl_begin(&file_callbacks);
    Dwfl_Module *module = unwinder->dwfl ? module_of(unwinder->dwfl, mapping) : NULL;
    if (module) {
        kerf_symbols_read(&mapping->symbols, unwinder->names->allocator, module);
        unwinder->is_attached =
            unwinder->is_attached ||
            dwfl_attach_state(unwinder->dwfl, NULL, 1, &thread_callbacks, unwinder);
    }
}

static void unload_all(kerf_unwinder *unwinder)
{
    for (uint32_t i = 0; i < unwinder->mappings.count; i++) {
        unwinder->mappings.items[i].is_loaded = false;
        KERF_RELEASE(unwinder->names->allocator, &unwinder->mappings.items[i].symbols);
    }
    dwfl_end(unwinder->dwfl);
    unwinder->dwfl = NULL;
    unwinder->is_attached = false;
}

/* ---- Mappings ---- */

static void add_mapping(kerf_unwinder *unwinder, kerf_code_mapping added)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < unwinder->mappings.count; i++) {
        const kerf_code_mapping *old = &unwinder->mappings.items[i];
        if (old->symbols.count > 0 && old->start < added.end && added.start < old->end) {
            unload_all(unwinder); /* libdw cannot forget one module */
        }
    }
    for (uint32_t i = 0; i < unwinder->mappings.count; i++) {
        const kerf_code_mapping old = unwinder->mappings.items[i];
        if (old.start < added.start || old.end > added.end) {
            unwinder->mappings.items[kept++] = old;
        }
    }
    unwinder->mappings.count = kept;
    (void)KERF_PUSH(unwinder->names->allocator, &unwinder->mappings, added);
}

void kerf_unwinder_map(kerf_unwinder *unwinder, const kerf_perf_record *mapping)
{
    kerf_sample_names *names = unwinder->names;
    const uint32_t path = kerf_intern_text(names->allocator, &names->texts, mapping->text);
    if (path != KERF_NO_INDEX) {
        add_mapping(unwinder,
                    (kerf_code_mapping){mapping->start, mapping->start + mapping->size,
                                        mapping->offset, .path = names->texts.keys.items[path]});
    }
}

void kerf_unwinder_inherit(kerf_unwinder *child, const kerf_unwinder *parent)
{
    for (uint32_t i = 0; i < parent->mappings.count; i++) {
        const kerf_code_mapping *from = &parent->mappings.items[i];
        (void)KERF_PUSH(
            child->names->allocator, &child->mappings,
            (kerf_code_mapping){from->start, from->end, from->offset, .path = from->path});
    }
}

void kerf_unwinder_release(kerf_unwinder *unwinder)
{
    unload_all(unwinder);
    KERF_RELEASE(unwinder->names->allocator, &unwinder->mappings);
}

/* ---- Unwinding ---- */

/* It is then loaded. NULL: no code is there. */
static kerf_code_mapping *mapping_at(kerf_unwinder *unwinder, uint64_t address)
{
    for (uint32_t i = unwinder->mappings.count; i-- > 0;) {
        kerf_code_mapping *mapping = &unwinder->mappings.items[i];
        if (address >= mapping->start && address < mapping->end) {
            if (!mapping->is_loaded) {
                load(unwinder, mapping);
            }
            return mapping;
        }
    }
    return NULL;
}

typedef struct walk {
    kerf_unwinder *unwinder;
    uint32_t *functions;
    uint32_t depth;
    bool is_past_first;
} walk;

/* False: there is no room for more. */
static bool add_function(walk *self, uint32_t name)
{
    if (name != KERF_NO_INDEX) {
        self->functions[self->depth++] = name;
    }
    return self->depth < KERF_MAX_STACK_DEPTH;
}

static bool add_label(walk *self, const char *label)
{
    kerf_sample_names *names = self->unwinder->names;
    const uint32_t name = kerf_intern_text(names->allocator, &names->texts, label);
    const bool is_repeated = self->depth > 0 && self->functions[self->depth - 1] == name;
    return is_repeated || add_function(self, name);
}

/* Code with no symbol is named after its file. */
static bool add_address(walk *self, kerf_code_mapping *mapping, uint64_t address)
{
    const uint32_t name = kerf_symbols_find(&mapping->symbols, self->unwinder->names, address);
    if (name != KERF_NO_INDEX) {
        return add_function(self, name);
    }
    if (strcmp(mapping->path, "//anon") == 0) {
        return add_label(self, "[generated code]");
    }
    char label[KERF_PATH_SIZE];
    snprintf(label, sizeof label, "[%s]", kerf_file_name(mapping->path));
    return add_label(self, *mapping->path == '/' ? label : mapping->path);
}

static int add_caller(Dwfl_Frame *frame, void *user)
{
    walk *self = user;
    Dwarf_Addr address;
    if (!self->is_past_first) {
        self->is_past_first = true;
        return DWARF_CB_OK;
    }
    /* Asking whether it was interrupted unwinds it, so its file must be loaded before that. */
    bool was_interrupted;
    kerf_code_mapping *mapping =
        dwfl_frame_pc(frame, &address, NULL) ? mapping_at(self->unwinder, address) : NULL;
    if (!mapping || !dwfl_frame_pc(frame, &address, &was_interrupted)) {
        return DWARF_CB_ABORT;
    }
    /* A return address may lie just past the end of the function that made the call. */
    return add_address(self, mapping, address - !was_interrupted) ? DWARF_CB_OK : DWARF_CB_ABORT;
}

uint32_t kerf_unwind(kerf_unwinder *unwinder, const kerf_perf_record *sample,
                     uint32_t functions[KERF_MAX_STACK_DEPTH])
{
    walk self = {.unwinder = unwinder};
    self.functions = functions;
    if (sample->is_in_kernel) {
        add_label(&self, "[kernel]");
    }
    const uint64_t address = sample->registers[KERF_PROGRAM_COUNTER];
    kerf_code_mapping *mapping = sample->has_registers ? mapping_at(unwinder, address) : NULL;
    if (mapping) {
        add_address(&self, mapping, address);
    } else if (!sample->is_in_kernel) {
        add_label(&self, "[unknown]");
    }
    if (mapping && sample->stack && unwinder->is_attached) {
        unwinder->sample = sample;
        dwfl_getthread_frames(unwinder->dwfl, (pid_t)sample->thread, add_caller, &self);
        unwinder->sample = NULL;
    }
    return self.depth;
}
