/** @param {number} net */
export const withTax = (net) => net * (1 + Number(process.env.TAX_RATE));
