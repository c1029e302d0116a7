import type { Assumptions, Choice, Question } from './conventions.js';
import type { Correction } from './corrections.js';

/** What a reader notes about a file besides its voxels. */
export class Notes {
  /** How it answered the questions that the file left open. */
  readonly choices = new Map<Question, Choice>();
  readonly corrections = new Set<Correction>();
  /** The UIDs of the DICOM frames of reference that its coordinates belong to. */
  readonly framesOfReference = new Set<string>();

  constructor(private readonly assume: Assumptions = {}) {}

  /** The user's answer to a question, or else the reader's own. `reason` is a clause in lower case. */
  choose<Key extends Question>(
    question: Key,
    own: NonNullable<Assumptions[Key]>,
    reason: string,
  ): NonNullable<Assumptions[Key]> {
    const given = this.assume[question];
    this.choices.set(question, { question, answer: String(given ?? own), reason: given ? '--assume says so' : reason });
    return given ?? own;
  }

  isAssumed(question: Question): boolean {
    return this.assume[question] !== undefined;
  }

  corrected(correction: Correction): void {
    this.corrections.add(correction);
  }

  liesIn(...framesOfReference: string[]): void {
    for (const uid of framesOfReference.filter(Boolean)) this.framesOfReference.add(uid);
  }
}
