export interface Visitor {
  name: string;
}

export function greet(visitor: Visitor): { greeting: string } {
  return { greeting: `Hello, ${visitor.name}` };
}
