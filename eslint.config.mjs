import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { languageOptions: { globals: globals.node } },
  { files: ["src/**/*.js"], rules: { "max-len": ["error", 100] } }, // Prettier lays out the rest
  { files: ["src/**/*.js", "tests/js/**"], languageOptions: { globals: globals.browser } },
];
