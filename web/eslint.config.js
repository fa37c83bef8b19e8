import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const markup = "innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML";

export default defineConfig(
  { ignores: ["dist", "src/schema.d.ts", "test-results"] },
  typescript.configs.recommended,
  {
    files: ["src/**"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { hooks },
    rules: {
      "hooks/rules-of-hooks": "error",
      "hooks/exhaustive-deps": "error",
      "no-restricted-syntax": [
        "error",
        { selector: `:matches(Identifier, JSXIdentifier)[name=/^(${markup})$/]`, message: "Text stays text." },
      ],
    },
  },
);
