import js from "@eslint/js";
import globals from "globals";

// Run from the top of the project.
export default [
  js.configs.recommended,
  // A page's scripts share one scope, in which TypeScript finds any name that is missing.
  { files: ["cli/src/web/**"], rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] }, languageOptions: { sourceType: "script" } },
  { files: ["tests/devices/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
