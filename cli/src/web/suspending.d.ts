// JavaScript Promise Integration, which TypeScript's own library lacks.
declare namespace WebAssembly {
  const Suspending: new (wait: (...numbers: number[]) => Promise<number>) => (...numbers: number[]) => number;
  function promising(exported: ExportValue): (...numbers: number[]) => Promise<number>;
}
