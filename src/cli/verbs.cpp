#include "experiment/verbs.h"
#include "check/check.h"
#include "cli/command_line.h"
#include "export/export.h"
#include "report/report.h"

namespace fstore {

const std::vector<Verb>& all_verbs() {
  static const std::vector<Verb> verbs{
      ingest_verb(),    //
      top_verb(),       //
      train_verb(),     //
      predict_verb(),   //
      explain_verb(),   //
      eval_verb(),      //
      compare_verb(),   //
      audit_verb(),     //
      report_verb(),    //
      rules_verb(),     //
      analysis_verb(),  //
      select_verb(),    //
      judge_verb(),     //
      run_verb(),       //
      verify_verb(),    //
      info_verb(),      //
      sql_verb(),       //
      export_verb(),    //
      remove_verb(),    //
      check_verb(),     //
  };
  return verbs;
}

const FlagList& common_options() {
  static const FlagList list{option::json, option::jsonl, option::csv, option::threads,
                             option::wait};
  return list;
}

}  // namespace fstore
