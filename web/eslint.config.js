import typescript from "typescript-eslint";

export default typescript.config({ ignores: ["core", "dist"] }, typescript.configs.strict);
