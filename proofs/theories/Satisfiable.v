(** [satisfiable t] says that some values meet all the hypotheses of the theorem [t] at once.

    It is computed from the theorem's type, so an example cannot leave a hypothesis out. *)

Ltac hypotheses_of statement :=
  lazymatch statement with
  | ?A -> ?B => let rest := hypotheses_of B in constr:(A /\ rest)
  | forall x : ?A, @?B x =>
      constr:(exists x : A, ltac:(let body := eval cbv beta in (B x) in
                                  let rest := hypotheses_of body in exact rest))
  | _ => constr:(True)
  end.

Notation satisfiable t :=
  ltac:(let statement := type of t in
        let statement := eval cbv zeta in statement in
        let all := hypotheses_of statement in exact all) (only parsing).

(** Splits a conjunction without unfolding its parts, and closes the parts that are known or
    plain arithmetic with [finish]. *)
Ltac each_hypothesis finish :=
  repeat match goal with |- _ /\ _ => split end; try exact I; try solve [finish].

(** A theorem that holds for an empty reason has no example. *)
Example empty_reason_is_caught : ~ satisfiable (fun (n : nat) (H : S n = 0) => H).
Proof. intros (n & H & _). discriminate. Qed.
