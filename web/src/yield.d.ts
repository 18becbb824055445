declare module "*.yield" {
  const text: string;
  export default text;
}
