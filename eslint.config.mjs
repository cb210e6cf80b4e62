import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { languageOptions: { globals: globals.node } },
  { files: ["src/**/*.js"], rules: { "max-len": ["error", 100] } }, // Prettier lays out the rest
  // A page's scripts share one scope, whose names tsc checks.
  {
    files: ["src/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  { files: ["src/**/*.js", "tests/js/**"], languageOptions: { globals: globals.browser } },
];
