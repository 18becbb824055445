import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const files = ["src/**/*.{ts,tsx}"];

export default [
  { ignores: ["bindings", "dist"] },
  js.configs.recommended,
  { files: ["scripts/**"], languageOptions: { globals: globals.node } },
  { files: ["test/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  ...typescript.configs.recommendedTypeChecked.map((config) => ({ ...config, files })),
  { files, languageOptions: { parserOptions: { projectService: true } } },
];
