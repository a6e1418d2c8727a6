/** For writing the modules that the build makes from data. Their types are in src/virtual.d.ts. */
export const json = JSON.stringify;
export const data = (value) => `export default ${json(value)}`;
export const lazy = (name) => `() => import(${json(`virtual:${name}`)})`;
