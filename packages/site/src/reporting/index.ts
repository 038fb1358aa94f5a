export { ReportProcessors, type ReportSettings } from './report-processors.ts';
