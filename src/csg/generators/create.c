/* The public calls, each of which runs a generator and makes a model of its surface. */
#include "base/float_mode.h"
#include "csg/generators/generators.h"

/* Makes the model, or returns the first failure. Either way it releases the builder. */
static kerf_status finish(kerf_shape_builder *builder, kerf_model **model)
{
    kerf_model_desc desc;
    kerf_status status = kerf_builder_finish(builder, &desc);
    if (status == KERF_OK) {
        status = kerf_model_create(&builder->options, &desc, model);
    }
    kerf_builder_release(builder);
    return status;
}

static kerf_status create_extrusion(const kerf_world_options *options,
                                    const kerf_extrusion *extrusion, kerf_model **model)
{
    if (!extrusion || !model) {
        return KERF_BAD_ARGUMENT;
    }
    kerf_shape_builder builder;
    kerf_builder_start(&builder, options);
    kerf_generate_extrusion(&builder, extrusion);
    return finish(&builder, model);
}

kerf_status kerf_model_create_extrusion(const kerf_world_options *options,
                                        const kerf_extrusion *extrusion, kerf_model **model)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, create_extrusion(options, extrusion, model));
}

static kerf_status create_lathe(const kerf_world_options *options, const kerf_lathe *lathe,
                                kerf_model **model)
{
    if (!lathe || !model) {
        return KERF_BAD_ARGUMENT;
    }
    kerf_shape_builder builder;
    kerf_builder_start(&builder, options);
    kerf_generate_lathe(&builder, lathe);
    return finish(&builder, model);
}

kerf_status kerf_model_create_lathe(const kerf_world_options *options, const kerf_lathe *lathe,
                                    kerf_model **model)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, create_lathe(options, lathe, model));
}

static kerf_status create_torus(const kerf_world_options *options, const kerf_torus *torus,
                                kerf_model **model)
{
    if (!torus || !model) {
        return KERF_BAD_ARGUMENT;
    }
    kerf_shape_builder builder;
    kerf_builder_start(&builder, options);
    kerf_generate_torus(&builder, torus);
    return finish(&builder, model);
}

kerf_status kerf_model_create_torus(const kerf_world_options *options, const kerf_torus *torus,
                                    kerf_model **model)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, create_torus(options, torus, model));
}

static kerf_status create_heightfield(const kerf_world_options *options,
                                      const kerf_heightfield *heightfield, kerf_model **model)
{
    if (!heightfield || !model) {
        return KERF_BAD_ARGUMENT;
    }
    kerf_shape_builder builder;
    kerf_builder_start(&builder, options);
    kerf_generate_heightfield(&builder, heightfield);
    return finish(&builder, model);
}

kerf_status kerf_model_create_heightfield(const kerf_world_options *options,
                                          const kerf_heightfield *heightfield, kerf_model **model)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, create_heightfield(options, heightfield, model));
}
