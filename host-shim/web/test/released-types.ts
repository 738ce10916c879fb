/** tsc checks that a program written against the release's types still compiles. */
import type * as Messages from "../../../tests/released/b72e8aa/binding/messages.ts";
import type * as Replies from "../../../tests/released/b72e8aa/binding/replies.ts";
import type * as Now from "../binding/index.ts";

type Fits<Given extends Wanted, Wanted> = Given;

/** A DELETE comes only with the setting `preemption`, which such a program does not have. */
type Unasked<Line> = Line extends Now.RequestOutput
  ? Omit<Line, "method"> & { method: Exclude<Line["method"], "DELETE"> }
  : Line;

export type WhatItSends = [
  Fits<Messages.Millis, Now.Millis>,
  Fits<Messages.PodRef, Now.PodRef>,
  Fits<Messages.PodArgument, Now.PodArgument>,
  Fits<Messages.GroupKey, Now.GroupKey>,
  Fits<Messages.Condition, Now.Condition>,
  Fits<Messages.Call, Now.Call>,
  Fits<Messages.Config, Now.Config>,
  Fits<Messages.Query, Now.Query>,
  Fits<Messages.State, Now.State>,
  Fits<Messages.Operation, Now.Operation>,
  Fits<Messages.KubernetesJson, Now.KubernetesJson>,
  Fits<Messages.Input, Now.Input>,
];

export type WhatItReads = [
  Fits<Now.Result, Messages.Result>,
  Fits<Unasked<Now.RequestOutput>, Messages.RequestOutput>,
  Fits<Now.FinishedOutput, Messages.FinishedOutput>,
  Fits<Now.ErrorOutput, Messages.ErrorOutput>,
  Fits<Unasked<Extract<Now.Output, Pick<Messages.Output, "out">>>, Messages.Output>,
  Fits<Now.Stage, Replies.Stage>,
  Fits<Now.Resources, Replies.Resources>,
  Fits<Now.Admission, Replies.Admission>,
  Fits<Now.Group, Replies.Group>,
  Fits<Now.GroupWithMembers, Replies.GroupWithMembers>,
  Fits<Now.Pod, Replies.Pod>,
  Fits<Now.Node, Replies.Node>,
  Fits<Now.PodCalls, Replies.PodCalls>,
  Fits<Now.Stats, Replies.Stats>,
  Fits<Now.Histogram, Replies.Histogram>,
  Fits<Now.Durations, Replies.Durations>,
  Fits<Now.Metrics, Replies.Metrics>,
  Fits<Now.Terms, Replies.Terms>,
  Fits<Now.Explanation, Replies.Explanation>,
  Fits<Now.Scores, Replies.Scores>,
  Fits<Now.Page<Now.Pod>, Replies.Page<Replies.Pod>>,
  Fits<Now.ListItems, Replies.ListItems>,
  Fits<Now.Replies, Replies.Replies>,
];
