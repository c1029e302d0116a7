// The public module `segsim`: a function for each command. What is exported here is promised for every later release.
export { InputError } from './base/input-error.js';
export type { Editor } from './editing/contract.js';
export type { Replay } from './replay/replay.js';
export type { Finding, Verdict } from './gate/verdict.js';
export type { Grades } from './oracles/graphic/grades.js';
export type { ExtractorModule, SimilarityModule } from './oracles/graphic/modules.js';
export type { Classifier } from './probes/metamorphic/classifier-host.js';
export { levels, type Change, type Relation } from './probes/metamorphic/relation.js';
export type { UserModule } from './user/module.js';
export { checkEditor, type CheckEditorOptions } from './workflows/check-editor.js';
export { compare, type CompareOptions } from './workflows/compare.js';
export { demo, type DemoOptions } from './workflows/demo.js';
export { exportMask, type ExportOptions, type ExportResult } from './workflows/export.js';
export { grade, type GradeOptions } from './workflows/grade.js';
export { hunt, type HuntOptions, type HuntResult } from './workflows/hunt.js';
export { init } from './workflows/init.js';
export { inspect, type Inspection, type InspectOptions } from './workflows/inspect.js';
export { listRun, type Listing } from './workflows/list.js';
export {
  measure,
  measureTable,
  type Measurement,
  type MeasureOptions,
  type MeasureTable,
} from './workflows/measure.js';
export { merge, type MergeOptions } from './workflows/merge.js';
export { metamorph, type MetamorphOptions, type MetamorphResult } from './workflows/metamorph.js';
export { addRunToLedger } from './workflows/oracle/add-run.js';
export { judgeVersion, type JudgeOptions } from './workflows/oracle/judge.js';
export { showOracle, studyOracles, trainOracle, writePairs, type TrainOptions } from './workflows/oracle/learn.js';
export { reviewMasks } from './workflows/oracle/review.js';
export { replay, type ReplayOptions } from './workflows/replay.js';
export { report, type ReportOptions, type ReportResult } from './workflows/report.js';
export { run, type RunOptions, type RunResult } from './workflows/run.js';
export { saveFinds, type SaveFindsOptions } from './workflows/save-finds.js';
export { assertNoRegression, testSuite, type TestOptions, type TestResult } from './workflows/test.js';
export { worker, type WorkerOptions } from './workflows/worker.js';
