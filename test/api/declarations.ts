// Writes out what a built module declares, with every type that it does not export spelt out in place.
import ts from 'typescript';

const IN_FULL = ts.TypeFormatFlags.NoTruncation;

export function declarationsOf(files: string[]) {
  const options = { strict: true, target: ts.ScriptTarget.ES2023, module: ts.ModuleKind.NodeNext, types: ['node'] };
  const program = ts.createProgram(files, options);
  return files.map((file) => exportsOf(program.getTypeChecker(), program.getSourceFile(file)!));
}

function exportsOf(checker: ts.TypeChecker, file: ts.SourceFile) {
  const exported = checker
    .getExportsOfModule(checker.getSymbolAtLocation(file)!)
    .map((alias) => {
      const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
      const isType = Boolean(symbol.flags & ts.SymbolFlags.Type);
      const type = isType ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
      return { name: alias.name, symbol, isType, type };
    })
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const names = new Map(exported.filter(({ isType }) => isType).map(({ type, name }) => [type, name]));
  const generics = new Map(exported.filter(({ isType }) => isType).map(({ symbol, name }) => [symbol, name]));
  // An object that is spelt out once goes by its place afterwards.
  const places = new Map<string, string>();
  const open = new Map<ts.Type, string>();

  const isForeign = (symbol?: ts.Symbol) =>
    symbol !== undefined &&
    symbol.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class) &&
    symbol.declarations?.some((each) => each.getSourceFile().fileName.includes('/node_modules/'));

  function signatureOf(signature: ts.Signature, place: string) {
    const parameters = signature.parameters.map((parameter, i) => {
      const optional = checker.isOptionalParameter(parameter.valueDeclaration as ts.ParameterDeclaration) ? '?' : '';
      return `${i + 1}${optional}: ${textOf(checker.getTypeOfSymbol(parameter), `${place}(${i + 1})`)}`;
    });
    return `(${parameters.join(', ')}) => ${textOf(signature.getReturnType(), `${place}()`)}`;
  }

  function objectOf(type: ts.Type, place: string) {
    const members = checker
      .getPropertiesOfType(type)
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .map((member) => {
        const optional = member.flags & ts.SymbolFlags.Optional ? '?' : '';
        const text = textOf(checker.getTypeOfSymbol(member), `${place}.${member.name}`);
        return `${member.name}${optional}: ${optional ? text.replace(/ \| undefined$/, '') : text}`;
      });
    const indexes = checker.getIndexInfosOfType(type).map((index) => `[key]: ${textOf(index.type, `${place}[key]`)}`);
    const calls = type.getCallSignatures().map((signature) => signatureOf(signature, place));
    if (members.length + indexes.length === 0) return calls.join(' & ') || '{}';
    return `{\n${[...calls, ...members, ...indexes].join('\n').replace(/^/gm, '  ')}\n}`;
  }

  function spelledOut(type: ts.Type, place: string): string {
    if (type.isUnion() && !(type.flags & ts.TypeFlags.Boolean)) {
      const parts = type.types.map((part) => textOf(part, place)).sort();
      const last = parts.filter((part) => part === 'undefined');
      return [...parts.filter((part) => part !== 'undefined'), ...last].join(' | ').replace('false | true', 'boolean');
    }
    if (type.isIntersection() && type.types.some((part) => checker.isTupleType(part)))
      return textOf(type.types[0], place);
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)))
      return checker.typeToString(type, undefined, IN_FULL);
    const inner = () => checker.getTypeArguments(type as ts.TypeReference).map((each) => textOf(each, `${place}[]`));
    if (checker.isTupleType(type)) return `[${inner().join(', ')}]`;
    const name = isForeign(type.symbol) ? type.symbol.name : !names.has(type) && generics.get(type.symbol);
    const isGeneric = (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference;
    if (name) return isGeneric && inner().length > 0 ? `${name}<${inner().join(', ')}>` : name;
    return objectOf(type, place);
  }

  function textOf(type: ts.Type, place: string): string {
    const known = names.get(type) ?? open.get(type);
    if (known) return known;
    open.set(type, `(as ${place})`);
    const text = spelledOut(type, place);
    open.delete(type);
    return text;
  }

  /** Replaces each long member that an earlier export has too by a pointer to that one. */
  const shortened = (name: string, text: string) =>
    text.replace(/^ {2}(\w+)(\??): (.*\n(?:(?: {3}| {2}[}\]>]).*\n)+)/gm, (whole, member, optional, body) => {
      if (places.has(body)) return `  ${member}${optional}: (as ${places.get(body)})\n`;
      places.set(body, `${name}.${member}`);
      return whole;
    });

  const texts = exported.map(({ name, isType, type }) => {
    const parameters = (type as ts.InterfaceType).typeParameters?.map((each) => each.symbol.name).join(', ');
    return `${isType ? 'type' : 'value'} ${name}${parameters ? `<${parameters}>` : ''}: ${shortened(name, spelledOut(type, name))}\n`;
  });
  return { names: exported.map(({ name }) => name), text: texts.join('\n') };
}
