// Runs in Node and in each browser. `read` gives a file's bytes.
export async function hashScenes(loadKerf, read) {
  const { World, Model, sceneBrushes } = await loadKerf();
  const readJson = async (name) => JSON.parse(new TextDecoder().decode(await read(name)));
  const hashes = {};
  for (const [name, files] of Object.entries(await readJson("list.json"))) {
    const scene = await readJson(name);
    const models = {};
    for (const file of files) {
      const positions = new Float32Array(await read(`${file}.floats`));
      models[file] = new Model({ positions }, { grid: scene.grid });
    }
    const world = new World({ grid: scene.grid, models, isAllSolid: true });
    world.insertAll(sceneBrushes(scene));
    world.update();
    hashes[name] = world.measure().hash;
    [world, ...Object.values(models)].forEach((each) => each.dispose());
  }
  return hashes;
}
