/* global Module, ENV */
// Older Emscripten takes Node for a browser if it has fetch, and cannot then load its module.
delete globalThis.fetch;
// Lets getenv, if the program calls it, see Node's environment.
Module.preRun = [() => typeof ENV === "object" && Object.assign(ENV, process.env)];
