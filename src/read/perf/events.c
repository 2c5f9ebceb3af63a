// A sample has the fields that its event's `sample_type` names, in the order that
// <linux/perf_event.h> gives. Other records end in a few of the same fields.
#include "events.h"

enum {
    BEFORE_ID = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR,
    AFTER_TIME = PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER,
    // Of later kernels than some headers know.
    FORMAT_LOST = 1 << 4,
    BRANCH_HARDWARE_INDEX = 1 << 17,
    BRANCH_COUNTERS = 1 << 19,
};

static unsigned bits_in(uint64_t set)
{
    unsigned count = 0;
    for (; set; set &= set - 1)
        count++;
    return count;
}

static uint64_t word_at(Fields fields, uint64_t index)
{
    take_items(&fields, index, 8);
    return take_number(&fields, 8);
}

// With several events, perf puts each record's id where the first event's settings show.
Event *event_of(const PerfFile *file, const Record *record)
{
    if (file->events.count < 2)
        return file->events.count ? file->events.items[0] : NULL;
    uint64_t type = file->events.items[0]->settings.sample_type;
    bool identifier = type & PERF_SAMPLE_IDENTIFIER;
    uint64_t index = record->type == PERF_RECORD_SAMPLE
                         ? (identifier ? 0 : bits_in(type & BEFORE_ID))
                         : record->fields.left / 8 - (identifier ? 1 : bits_in(type & AFTER_TIME));
    uint64_t id = word_at(record->fields, index);
    return id ? table_find(&file->events_by_id, &id, sizeof id) : file->events.items[0];
}

uint64_t record_time(const PerfFile *file, const Record *record)
{
    const Event *event = event_of(file, record);
    uint64_t type = event && event->settings.sample_id_all ? event->settings.sample_type : 0;
    return type & PERF_SAMPLE_TIME
               ? word_at(record->fields, record->fields.left / 8 - 1 - bits_in(type & AFTER_TIME))
               : record->position;
}

static void skip_counters(Fields *fields, uint64_t format)
{
    uint64_t count = format & PERF_FORMAT_GROUP ? take_number(fields, 8) : 1;
    take_items(fields,
               bits_in(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)),
               8);
    take_items(fields, count, (size_t)8 * (1 + bits_in(format & (PERF_FORMAT_ID | FORMAT_LOST))));
}

static void skip_branches(Fields *fields, uint64_t type)
{
    uint64_t count = take_number(fields, 8);
    take_items(fields, bits_in(type & BRANCH_HARDWARE_INDEX), 8);
    take_items(fields, count, type & BRANCH_COUNTERS ? 32 : 24);
}

static Fields take_words(Fields *fields, uint64_t count)
{
    const unsigned char *start = take_items(fields, count, 8);
    return (Fields){start, start ? 8 * count : 0};
}

static void take_user_state(Fields *fields, const struct perf_event_attr *settings, Sample *sample)
{
    if (settings->sample_type & PERF_SAMPLE_RAW)
        take_items(fields, take_number(fields, 4), 1);
    if (settings->sample_type & PERF_SAMPLE_BRANCH_STACK)
        skip_branches(fields, settings->branch_sample_type);
    if (take_number(fields, 8) != PERF_SAMPLE_REGS_ABI_NONE)
        sample->registers = take_words(fields, bits_in(settings->sample_regs_user));
    if (!(settings->sample_type & PERF_SAMPLE_STACK_USER))
        return;
    sample->is_unwound = sample->registers.left;
    sample->stack = take_words(fields, take_number(fields, 8) / 8);
    uint64_t used = sample->stack.left ? take_number(fields, 8) : 0;
    sample->stack.left = used < sample->stack.left ? used : sample->stack.left;
}

bool sample_decode(const PerfFile *file, const Record *record, Sample *sample)
{
    Event *event = event_of(file, record);
    if (!event)
        return false;
    const struct perf_event_attr *settings = &event->settings;
    uint64_t type = settings->sample_type, mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
    Fields fields = record->fields;
    // Field by field, as clearing the whole takes as long as all the rest.
    sample->event = event;
    sample->address = sample->process = sample->thread = 0;
    sample->time = record->position;
    sample->period = settings->freq ? 1 : settings->sample_period;
    sample->in_kernel = mode != PERF_RECORD_MISC_USER;
    sample->chain.left = sample->registers.left = sample->stack.left = 0;
    sample->is_unwound = false;
    take_items(&fields, bits_in(type & PERF_SAMPLE_IDENTIFIER), 8);
    if (type & PERF_SAMPLE_IP)
        sample->address = take_number(&fields, 8);
    if (type & PERF_SAMPLE_TID) {
        sample->process = (uint32_t)take_number(&fields, 4);
        sample->thread = (uint32_t)take_number(&fields, 4);
    }
    if (type & PERF_SAMPLE_TIME)
        sample->time = take_number(&fields, 8);
    take_items(&fields,
               bits_in(type & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                               PERF_SAMPLE_CPU)),
               8);
    if (type & PERF_SAMPLE_PERIOD)
        sample->period = take_number(&fields, 8);
    if (type & PERF_SAMPLE_READ)
        skip_counters(&fields, settings->read_format);
    if (type & PERF_SAMPLE_CALLCHAIN)
        sample->chain = take_words(&fields, take_number(&fields, 8));
    if (type & PERF_SAMPLE_REGS_USER)
        take_user_state(&fields, settings, sample);
    return !fields.overrun;
}

// The upper half of a hardware event's number says which kind of core counts it.
static uint64_t event_number(const Event *event)
{
    return event->settings.type == PERF_TYPE_HARDWARE ? event->settings.config & UINT32_MAX
                                                      : event->settings.config;
}

bool events_are_alike(const Event *a, const Event *b)
{
    return a == b || (a->settings.type == b->settings.type && event_number(a) == event_number(b) &&
                      (a->settings.config != b->settings.config ||
                       (a->settings.exclude_user && b->settings.exclude_kernel) ||
                       (a->settings.exclude_kernel && b->settings.exclude_user)));
}

bool event_is_clock(const Event *event)
{
    return event->settings.type == PERF_TYPE_SOFTWARE &&
           (event_number(event) == PERF_COUNT_SW_CPU_CLOCK ||
            event_number(event) == PERF_COUNT_SW_TASK_CLOCK);
}

bool event_measures_time(const Event *event)
{
    return event_is_clock(event) || (event->settings.type == PERF_TYPE_HARDWARE &&
                                     (event_number(event) == PERF_COUNT_HW_CPU_CYCLES ||
                                      event_number(event) == PERF_COUNT_HW_REF_CPU_CYCLES));
}

static bool is_better(const Event *a, const Event *b)
{
    return event_measures_time(a) != event_measures_time(b) ? event_measures_time(a)
                                                            : a->samples > b->samples;
}

const Event *events_choose(const PerfFile *file)
{
    const Event *best = NULL;
    ARRAY_EACH (event, &file->events)
        if ((*event)->samples && (!best || is_better(*event, best)))
            best = *event;
    return best;
}
