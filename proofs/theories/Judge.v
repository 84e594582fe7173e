(** Decides the conditions of misspecification on rational cases.

    [judge_sound] ties the decision to the real-valued definitions that the theorems use.
    [proofs/check] applies it to [cases.tsv], which the Rust checkers judge too. *)

From Coq Require Import QArith Qabs Qminmax Qreals List Bool.
From BanditCheck Require Import Misspecification Vectors.
Import ListNotations.

(** One row of the file. An arm is its features and its mean; [level] is epsilon and rho. *)
Record case : Type := {
  weights : list Q;
  first_arm : list Q * Q;
  other_arms : list (list Q * Q);
  level : Q;
  is_realizable : bool;
  is_uniform : bool;
  is_gap_adjusted : bool;
  is_weak_gap_adjusted : bool;
}.

Section Case.
  Variable c : case.

  Definition arms : list (list Q * Q) := first_arm c :: other_arms c.
  Definition arm_of : Type := {a | In a arms}.
  Definition real_vector (v : list Q) : vector := fun i => Q2R (nth i v 0%Q).
  Definition real_mean (a : arm_of) : R := Q2R (snd (proj1_sig a)).
  Definition real_model (a : arm_of) : R :=
    dot (length (weights c)) (real_vector (weights c)) (real_vector (fst (proj1_sig a))).

  (** The row's four answers are right, by the real-valued definitions. *)
  Definition answers_right : Prop :=
    (is_realizable c = true <-> realizable real_mean real_model) /\
    (is_uniform c = true <-> uniform (Q2R (level c)) real_mean real_model) /\
    (is_gap_adjusted c = true <->
     exists best, gap_adjusted (Q2R (level c)) real_mean best real_model) /\
    (is_weak_gap_adjusted c = true <->
     exists best top, weak_gap_adjusted (Q2R (level c)) real_mean best real_model top).

  Fixpoint rational_dot (d : nat) (x y : list Q) : Q :=
    match d with O => 0 | S n => rational_dot n x y + nth n x 0 * nth n y 0 end%Q.

  Definition predicted (a : list Q * Q) : Q :=
    rational_dot (length (weights c)) (weights c) (fst a).

  Definition largest (f : list Q * Q -> Q) : Q :=
    fold_right (fun a m => if Qle_bool m (f a) then f a else m) (f (first_arm c)) (other_arms c).

  Definition all_within (error allowance : list Q * Q -> Q) : bool :=
    forallb (fun a => Qle_bool (- allowance a) (error a) && Qle_bool (error a) (allowance a)) arms.

  Definition judge : bool :=
    (let error a := predicted a - snd a in
     let shifted a := predicted a - largest predicted + largest snd - snd a in
     let band a := level c * (largest snd - snd a) in
     Qle_bool 0 (level c) && negb (Qle_bool 1 (level c))
     && eqb (is_realizable c) (all_within error (fun _ => 0))
     && eqb (is_uniform c) (all_within error (fun _ => level c))
     && eqb (is_gap_adjusted c) (all_within error band)
     && eqb (is_weak_gap_adjusted c) (all_within shifted band))%Q.

  Lemma Qle_bool_real p q : Qle_bool p q = true <-> (Q2R p <= Q2R q)%R.
  Proof. rewrite Qle_bool_iff. split; [apply Qle_Rle|apply Rle_Qle]. Qed.

  Lemma predicted_real a : real_model a = Q2R (predicted (proj1_sig a)).
  Proof.
    unfold real_model, predicted, dot. generalize (length (weights c)). intros d.
    induction d as [|n IH]; cbn [sum rational_dot]; [lra|].
    now rewrite Q2R_plus, Q2R_mult, <- IH.
  Qed.

  Lemma largest_real f g :
    (forall a : arm_of, g a = Q2R (f (proj1_sig a))) -> is_max g (Q2R (largest f)).
  Proof.
    intros E.
    assert (H : (forall a, In a arms -> (Q2R (f a) <= Q2R (largest f))%R) /\
                exists a, In a arms /\ f a = largest f).
    { clear g E. unfold largest, arms. induction (other_arms c) as [|b l [U (m & I & M)]]; simpl.
      - split; [intros a [<-|[]]; lra|eauto].
      - simpl in U, I. set (old := fold_right _ _ l) in *.
        pose proof (Qle_bool_real old (f b)) as Compare. destruct (Qle_bool old (f b)).
        + pose proof (proj1 Compare eq_refl). split; [|eauto].
          intros a [A|[<-|A]]; [|lra|]; specialize (U a ltac:(tauto)); lra.
        + assert (~ (Q2R old <= Q2R (f b))%R) by now rewrite <- Compare.
          split; [|exists m; tauto]. intros a [A|[<-|A]]; [|lra|]; apply U; tauto. }
    destruct H as [U (m & I & M)]. split.
    - intros a. rewrite E. apply U, proj2_sig.
    - exists (exist _ m I). rewrite E. simpl. now rewrite M.
  Qed.

  Lemma all_within_real error allowance (e b : arm_of -> R) :
    (forall a, e a = Q2R (error (proj1_sig a))) ->
    (forall a, b a = Q2R (allowance (proj1_sig a))) ->
    all_within error allowance = true <-> forall a, (Rabs (e a) <= b a)%R.
  Proof.
    intros E B. unfold all_within. rewrite forallb_forall. split.
    - intros H a. specialize (H _ (proj2_sig a)).
      now rewrite andb_true_iff, !Qle_bool_real, Q2R_opp, <- E, <- B, <- Rabs_le_iff in H.
    - intros H a I. specialize (H (exist _ a I)). rewrite E, B in H.
      now rewrite andb_true_iff, !Qle_bool_real, Q2R_opp, <- Rabs_le_iff.
  Qed.

  Lemma judge_sound : judge = true -> answers_right.
  Proof.
    unfold judge, answers_right. cbv zeta.
    rewrite !andb_true_iff, negb_true_iff, <- not_true_iff_false, !Qle_bool_real, !eqb_true_iff.
    intros [[[[[Low High] ->] ->] ->] ->].
    pose proof (largest_real snd real_mean (fun _ => eq_refl)) as Best.
    pose proof (largest_real predicted real_model predicted_real) as Top.
    assert (Level : (0 <= Q2R (level c) < 1)%R) by lra.
    pose (error a := (real_model a - real_mean a)%R).
    pose (band a := (Q2R (level c) * (Q2R (largest snd) - real_mean a))%R).
    rewrite (all_within_real _ (fun _ => 0%Q) error (fun _ => 0%R)),
      (all_within_real _ (fun _ => level c) error (fun _ => Q2R (level c))),
      (all_within_real _ _ error band),
      (all_within_real _ _
         (fun a => real_model a - Q2R (largest predicted) + Q2R (largest snd) - real_mean a)%R
         band);
      unfold error, band;
      try (intros a; rewrite ?predicted_real; unfold real_mean;
           repeat rewrite ?Q2R_mult, ?Q2R_minus, ?Q2R_plus; lra).
    split; [|split; [easy|split]]; split.
    - intros H a. specialize (H a). abs_lra.
    - intros H a. specialize (H a). abs_lra.
    - intros H. now exists (Q2R (largest snd)).
    - intros (best & _ & B & H). now rewrite (is_max_unique _ _ _ Best B).
    - intros H. now exists (Q2R (largest snd)), (Q2R (largest predicted)).
    - intros (best & top & _ & B & M & H).
      now rewrite (is_max_unique _ _ _ Best B), (is_max_unique _ _ _ Top M).
  Qed.
End Case.
