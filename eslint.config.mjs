import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { "max-len": ["error", 100] } },
  { files: ["src/**/*.js"], languageOptions: { globals: globals.browser } },
];
