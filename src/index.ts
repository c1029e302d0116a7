// The public module `segsim`: a function for each command. What is exported here is promised for every later release.
// docs/api.md has a line for each export, and test/api pins their declarations.
export { InputError, type InputProblem, type Warn } from './base/input-error.js';

export { checkEditor } from './workflows/check-editor.js';
export { compare } from './workflows/compare.js';
export { demo } from './workflows/demo.js';
export { exportMask } from './workflows/export.js';
export { fit } from './workflows/fit.js';
export { grade } from './workflows/grade.js';
export { hunt } from './workflows/hunt.js';
export { init } from './workflows/init.js';
export { inspect } from './workflows/inspect.js';
export { listRun } from './workflows/list.js';
export { measure, measureTable } from './workflows/measure.js';
export { merge } from './workflows/merge.js';
export { metamorph } from './workflows/metamorph.js';
export { addRunToLedger } from './workflows/oracle/add-run.js';
export { judgeVersion, reviewerAgreement } from './workflows/oracle/judge.js';
export { showOracle, studyOracles, trainOracle, writePairs } from './workflows/oracle/learn.js';
export { reviewMasks } from './workflows/oracle/review.js';
export { replay } from './workflows/replay.js';
export { report } from './workflows/report.js';
export { run } from './workflows/run.js';
export { saveFinds } from './workflows/save-finds.js';
export { assertNoRegression, testSuite } from './workflows/test.js';
export { tryEditor } from './workflows/try.js';
export { worker } from './workflows/worker.js';

// Their options and results.
export type { Progress } from './execution/run-writer.js';
export type { Effect, Finding, Place, Verdict } from './gate/verdict.js';
export type { MeasureKey, PairMeasureKey, StepMeasures } from './measures/keys.js';
export type { Grades } from './oracles/graphic/grades.js';
export type { Model } from './oracles/learned/model.js';
export type { PairTable } from './oracles/learned/pair-table.js';
export type { Judgement, ReviewerComparison, Study } from './oracles/learned/results.js';
export type { EditorCheck } from './probes/check-editor/result.js';
export type { Replay } from './replay/replay-schema.js';
export type { CheckEditorOptions } from './schemas/check-editor.js';
export type { ExportOptions, ExportResult } from './schemas/export.js';
export type { Summary, TrialFigures } from './schemas/figures.js';
export type { FitOptions, FitResult } from './schemas/fit.js';
export type { CompareOptions, TestOptions, TestResult } from './schemas/gate.js';
export type { GradeOptions, GradeResult } from './schemas/grade.js';
export type { HuntOptions, HuntResult, SavedFinds, SaveFindsOptions } from './schemas/hunt.js';
export type { InitOptions, Starter } from './schemas/init.js';
export type { Inspection, InspectOptions } from './schemas/inspect.js';
export type { Measurement, MeasureOptions, MeasureTable } from './schemas/measure.js';
export type { MetamorphOptions, MetamorphResult } from './schemas/metamorph.js';
export type {
  AddRunOptions,
  AgreementOptions,
  JudgeOptions,
  PairsOptions,
  ReviewOptions,
  ReviewServer,
  ShowOptions,
  StudyOptions,
  TrainOptions,
  TrainResult,
} from './schemas/oracle.js';
export type { ProbeProgress } from './schemas/probe-options.js';
export type { ReplayOptions } from './schemas/replay.js';
export type { ReportOptions, ReportResult } from './schemas/report.js';
export type { DemoOptions, Listing, MergeOptions, RunOptions, RunResult } from './schemas/run.js';
export type { TryOptions } from './schemas/try.js';
export type { WorkDone, WorkerOptions } from './schemas/worker.js';

// What users write modules against.
export type { Editor } from './editing/editor.js';
export type { ExtractorModule, SimilarityModule } from './oracles/graphic/modules.js';
export type { Classifier } from './probes/metamorphic/classifier-host.js';
export { levels, type Change, type Relation, type SourceScene } from './probes/metamorphic/relation.js';
export type { UserModule } from './user/module.js';
