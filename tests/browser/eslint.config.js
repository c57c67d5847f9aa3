import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      // The type check knows the globals of the browser and of Node.js, and finds any name that is not defined.
      "no-undef": "off",
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      // Names and comments come from files, so no string may be parsed as markup or as code.
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];
